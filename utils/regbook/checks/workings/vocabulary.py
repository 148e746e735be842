"""Words of the libraries that say how a value was computed."""

# Within a group, one word is easily written for another.
LOOK_ALIKE = [
    words.split()
    for words in (
        "mean sum median",
        "var std sem",
        "cov corr",
        "min max",
        "argmin argmax",
        "idxmin idxmax",
        "argmax idxmax max",
        "argmin idxmin min",
        "nlargest nsmallest",
        "head tail",
        "any all",
        "isna notna",
        "cdf sf pdf",
        "ppf isf",
        "log log10 log2 log1p",
        "ceil floor round",
        "params bse tvalues pvalues",
        "resid fittedvalues",
        "df_resid nobs df_model",
        "rsquared rsquared_adj",
        "ssr ess centered_tss mse_resid",
        "llf llnull",
        "aic bic",
        "size nunique",
        "ols logit probit",
        "deviance pearson_chi2 null_deviance",
        "resid_pearson resid_deviance resid_response",
        "resid_studentized_internal resid_studentized_external",
        "slope intercept rvalue stderr",
        "statistic pvalue",
        "fvalue f_pvalue",
    )
]
# Within a group, no word is a way to compute another.
CONFUSED = [
    words.split()
    for words in (
        "mean_squared_error mean_absolute_error median_absolute_error",
        "root_mean_squared_error mean_absolute_error median_absolute_error",
        "roc_auc_score average_precision_score",
        "permutation_importance feature_importances_",
        "StandardScaler MinMaxScaler RobustScaler",
        "deviance pearson_chi2",
        "het_breuschpagan het_white",
        "log log10 log2",
        "mean median",
        "idxmax idxmin",
        "argmax argmin",
        "cdf pdf",
        "sf pdf",
        "binomtest pmf",
        "ppf pdf",
        "ols logit probit",
        "Ridge Lasso ElasticNet",
    )
]
# Within a group, one word may be a step towards another. It is wrong only if nothing is worked out from it.
RELATED = [
    words.split()
    for words in (
        "r2_score explained_variance_score mean_absolute_error corrcoef pearsonr",
        "mean_squared_error explained_variance_score r2_score",
        "root_mean_squared_error explained_variance_score r2_score",
        "root_mean_squared_error std",
        "accuracy_score balanced_accuracy_score precision_score recall_score f1_score roc_auc_score",
        "cross_val_score cross_val_predict",
        "rsquared rsquared_adj",
        "aic bic",
        "nunique size",
        "nunique count",
        "tvalues pvalues",
        "resid_studentized_internal resid_studentized_external resid_pearson zscore",
        "log log1p",
    )
]
# Settings that change a result whatever the route to it.
SETTINGS = {
    "alpha",
    "at",
    "cov_type",
    "ddof",
    "df",
    "dfd",
    "dfn",
    "learning_rate",
    "max_depth",
    "obs",
    "q",
    "method",
    "reml",
    "strategy",
    "test_size",
    "n_splits",
    "alternative",
    "average",
    "equal_var",
}
# Keywords that change no value, or that a prompt may use as a name.
NO_SETTINGS = {
    "observed",
    "sort",
    "as_index",
    "disp",
    "name",
    "index",
    "columns",
    "values",
    "label",
    "x",
    "y",
}
# Each changes the result. 0 stands for `False`.
UNUSUAL_SETTINGS = {
    "fit.reml": "0",
    "train_test_split.shuffle": "0",
    "KFold.shuffle": "1",
    "dropna.how": "all",
    "drop_duplicates.keep": "0",
    "crosstab.normalize": "1",
    "LinearRegression.fit_intercept": "0",
    "LogisticRegression.fit_intercept": "0",
    "StandardScaler.with_mean": "0",
    "StandardScaler.with_std": "0",
}
PERCENTILES = {"percentile", "quantile"}
OTHER_WAYS_TO_PERCENTILES = {
    "sort",
    "sorted",
    "sort_values",
    "describe",
    "median",
    "nanpercentile",
    "nanquantile",
    "scoreatpercentile",
    "bootstrap",
    "qcut",
    "quantiles",
    "rank",
}
LOADERS = ("load_", "read_")  # How their names start.
CONSTANTS = {
    "add_constant",
    "ones",
    "ones_like",
    "const",
    "Intercept",
    "exog",
    "dmatrix",
    "dmatrices",
    "vander",
    "insert",
}
NUMBER_CATEGORIES = {"codes", "factorize", "LabelEncoder", "OrdinalEncoder"}
ERRORS = {"scoring", "mean_squared_error", "root_mean_squared_error", "rmse", "mse"}
OF_PROBABILITIES = {"roc_auc_score", "roc_curve", "log_loss", "brier_score_loss", "average_precision_score"}
TRUTH_FIRST = {"r2_score", "confusion_matrix", "precision_score", "recall_score"}
# Each has a penalty by default. Beside it are the words of the same fit without one.
PENALISED = {
    "LogisticRegression": {"logit", "Logit"},
    "PoissonRegressor": {"poisson", "Poisson"},
    "QuantileRegressor": {"quantreg", "QuantReg"},
}
ROBUST = {"HC0", "HC1", "HC2", "HC3", "HAC", "cluster", "cov_type", "HC0_se", "HC1_se", "HC2_se", "HC3_se"}
FROM_ERRORS = {"bse", "conf_int", "pvalues", "tvalues", "t_test", "f_test", "cov_params"}
SCALERS = {"StandardScaler", "MinMaxScaler", "RobustScaler"}
PIPELINES = {"make_pipeline", "Pipeline"}
AGAINST_THE_CONSTANT = {"llr", "llr_pvalue", "f_pvalue", "llnull", "null_deviance"}
COMPARE_MODELS = {"compare_f_test", "compare_lr_test", "f_test", "wald_test", "anova_lm", "llf", "ssr"}
SIDES_OF_A_TIE = [{"Gt", "LtE"}, {"GtE", "Lt"}]  # The comparisons of each pair split values alike.
NAME_COLUMNS = {"agg", "aggregate", "assign", "dict"}  # Their keywords are no settings.
DRAWING = {
    "plot",
    "scatter",
    "scatterplot",
    "lineplot",
    "regplot",
    "hist",
    "histplot",
    "bar",
    "barh",
    "fill_between",
    "axhline",
    "axvline",
    "axline",
    "grid",
}
ARITHMETIC = {
    "dot",
    "matmul",
    "subtract",
    "multiply",
    "divide",
    "sub",
    "mul",
    "div",
    "einsum",
    "hypot",
    "solve",
    "inv",
}
# Each gives at once what an exercise may ask to be worked out.
READY_MADE = {
    word
    for words in (
        "OLS ols WLS wls Logit LinearRegression LogisticRegression Ridge polyfit linregress lstsq",
        "predict predict_proba fittedvalues resid get_prediction get_margeff",
        "rsquared rsquared_adj prsquared ssr ess centered_tss mse_resid llf loglike deviance aic bic",
        "bse HC0_se HC1_se HC2_se HC3_se cov_params tvalues pvalues conf_int fvalue f_pvalue llr llr_pvalue",
        "t_test f_test wald_test compare_f_test compare_lr_test anova_lm ttest_ind het_breuschpagan",
        "hat_matrix_diag cooks_distance resid_studentized_internal resid_studentized_external",
        "softmax expit variance_inflation_factor durbin_watson corr corrcoef pearsonr zscore StandardScaler",
        "r2_score mean_squared_error root_mean_squared_error mean_absolute_error log_loss brier_score_loss",
        "accuracy_score precision_score recall_score f1_score roc_auc_score cross_val_score",
        "boxcox skew kurtosis spearmanr acf chi2_contingency f_oneway linear_reset get_influence",
    )
    for word in words.split()
}
TAKE_ROWS = {"iloc", "sample", "query", "head"}
PREDICT = {"predict", "predict_proba", "fittedvalues", "get_prediction"}
FIT = {"fit", "lstsq", "polyfit", "linregress", "solve", "inv", "pinv", "cov", "corr", "minimize"}


def look_alikes(word: str) -> list[str]:
    return [other for group in LOOK_ALIKE if word in group for other in group if other != word]
