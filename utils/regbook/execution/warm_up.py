"""Use the libraries once, in the warm parent. Much of them is imported, compiled or cached on first use."""

import gc

import matplotlib.pyplot as plt

from regbook.execution.job import Step
from regbook.execution.shell import CellShell

_CELLS = [
    """
import matplotlib.pyplot as plt, numpy as np, pandas as pd, regbook, seaborn, string
import statsmodels.api as sm, statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import train_test_split

regbook.use_style()
wages = regbook.load_wages()
wages.describe()
""",
    """
train, test = train_test_split(wages, random_state=0)
estimator = LinearRegression().fit(train[["educ"]], train["wage"])
predicted = estimator.predict(test[["educ"]])
print(r2_score(test["wage"], predicted), mean_squared_error(test["wage"], predicted), estimator)
pd.Series(estimator.coef_, index=["educ"])
""",
    """
fit = smf.ols("wage ~ np.log(educ + 1) + I(educ**2) + gender", data=wages).fit()
sm.OLS(wages["wage"], sm.add_constant(wages[["educ"]])).fit().conf_int()
fit.summary().as_latex(), fit.summary().as_html()
fit.summary()
""",
    """
letters = string.ascii_letters + string.digits + " .,()%−"
figure, axes = plt.subplots(figsize=(9, 2))
axes.scatter(fit.fittedvalues, fit.resid, s=8, alpha=0.5, label=letters)
axes.axhline(0)
axes.set(xlabel=letters, ylabel="$R^2$", title=letters)
axes.legend()
""",
]


def warm_up(shell: CellShell) -> None:
    """Leaves no name, setting or figure behind."""
    with plt.rc_context():
        for source in _CELLS:
            if error := shell.run_step(Step(source)).error:
                raise RuntimeError(f"The libraries do not work: {error.message}")
        shell.run_step(Step(expressions=("fit", "estimator", "axes", "wages", "predicted")))
    gc.freeze()  # `reset` would have the collector walk all that was imported.
    shell.reset()
