const HIGHEST_DEGREE = 14;
const ERROR_SD = 0.3;
const TEST_SIZE = 200;
const truth = (x) => Math.sin(2 * Math.PI * x);

const scatter = new Plot({
  description: "Training and test points, with the true curve and the polynomial fitted to the training points",
  x: { label: "x (simulated)", range: [0, 1], ticks: evenlySpaced(0, 1, 5) },
  y: { label: "y", range: [-2, 2], ticks: evenlySpaced(-2, 2, 5) },
  legend: { Training: "blue dot", Test: "red hollow dot", Fit: "blue", Truth: "grey dashed" },
});
const errors = new Plot({
  description: "Training and test error at every degree, with the chosen degree marked",
  x: { label: "Degree of the polynomial", range: [0, HIGHEST_DEGREE], ticks: evenlySpaced(0, HIGHEST_DEGREE, 8) },
  y: { label: "RMSE (units of y)", range: [0, 1], ticks: [0, 0.2, 0.4, 0.6, 0.8, 1] },
  legend: { Training: "blue dot", Test: "red hollow dot", "SD of the error": "grey dashed" },
});

slider("degree", "Degree", [0, HIGHEST_DEGREE], 1);
slider("size", "Training points", [HIGHEST_DEGREE + 1, 100], 1);
button("New sample", () => ({ seed: state.seed + 1 }));

// A function from x to its prediction at each degree. Raw powers of x are too nearly collinear to solve
// for, so this builds polynomials that are orthogonal over the points, by Forsythe's recurrence.
function fitPolynomials(points) {
  const terms = [];
  const basisAt = (x) => {
    const basis = [1];
    terms.forEach(({ shift, damping }, k) => basis.push((x - shift) * basis[k] - damping * (basis[k - 1] ?? 0)));
    return basis;
  };
  for (let degree = 0; degree <= HIGHEST_DEGREE; degree++) {
    const column = points.map(({ x }) => basisAt(x)[degree]);
    const norm = sum(column, (value) => value ** 2);
    terms.push({
      norm,
      coefficient: sum(points, ({ y }, i) => y * column[i]) / norm,
      shift: sum(points, ({ x }, i) => x * column[i] ** 2) / norm,
      damping: degree === 0 ? 0 : norm / terms.at(-1).norm,
    });
  }
  return (x) => {
    const basis = basisAt(x);
    let prediction = 0;
    return terms.map(({ coefficient }, k) => (prediction += coefficient * basis[k]));
  };
}

function errorByDegree(points, predict) {
  const predictions = points.map(({ x }) => predict(x));
  return times(HIGHEST_DEGREE + 1, (degree) => ({
    x: degree,
    y: Math.sqrt(mean(points, ({ y }, i) => (y - predictions[i][degree]) ** 2)),
  }));
}

start({ degree: 1, size: HIGHEST_DEGREE + 1, seed: 1 }, () => {
  const sample = sampler(truth, scatter.x.range, ERROR_SD, state.seed);
  const test = sample(TEST_SIZE);
  const training = sample(state.size);
  const predict = fitPolynomials(training);
  const trainingError = errorByDegree(training, predict);
  const testError = errorByDegree(test, predict);

  scatter.dots(test, "red hollow faint", 2);
  scatter.curve(truth, "grey dashed", 100);
  scatter.curve((x) => predict(x)[state.degree], "blue", 280);
  scatter.dots(training, "blue");

  errors.horizontal(ERROR_SD, "grey dashed");
  errors.vertical(state.degree, "thin");
  errors.line(trainingError, "blue");
  errors.dots(trainingError, "blue");
  errors.line(testError, "red thin");
  errors.dots(testError, "red hollow");

  showNumbers({
    "Training RMSE": format(trainingError[state.degree].y, 3),
    "Test RMSE": format(testError[state.degree].y, 3),
    "Lowest test error at degree": format(testError.toSorted((a, b) => a.y - b.y)[0].x, 0),
  });
});
