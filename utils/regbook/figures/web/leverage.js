const scatter = new Plot({
  description: "Body mass against flipper length, with lines fitted with and without one movable point",
  x: { label: "Flipper length (mm)", range: [160, 260], ticks: evenlySpaced(160, 260, 6), step: 2, decimals: 0 },
  y: { label: "Body mass (g)", range: [2000, 7000], ticks: evenlySpaced(2000, 7000, 6), step: 100, decimals: 0 },
  legend: { "Line with the point": "red", "Line without it": "blue dashed", "Its residual": "red thin" },
});
const without = fitLine(data.points);

handle(scatter, "The invented penguin", "red large", () => state.point, (point) => ({ point }));
button("Central outlier", () => ({ point: { x: Math.round(without.meanX), y: 6500 } }));
button("Far out, on the line", () => ({ point: { x: 250, y: Math.round(without.predict(250)) } }));
button("Far out, off the line", () => ({ point: { x: 250, y: 3000 } }));

start({ point: { x: 220, y: 3500 } }, () => {
  const { x, y } = state.point;
  const points = [...data.points, state.point];
  const fit = fitLine(points);
  const leverage = 1 / points.length + (x - fit.meanX) ** 2 / fit.sxx;
  const residual = y - fit.predict(x);
  const cooksDistance = (residual ** 2 / (2 * fit.variance)) * (leverage / (1 - leverage) ** 2);

  scatter.curve(without.predict, "blue dashed");
  scatter.curve(fit.predict, "red");
  scatter.vertical(x, "red thin", [y, fit.predict(x)]);
  scatter.dots(data.points, "blue");

  showNumbers({
    "Slope without (g/mm)": format(without.slope, 1),
    "Slope with (g/mm)": format(fit.slope, 1),
    Leverage: format(leverage, 3),
    "Residual (g)": format(residual, 0),
    "Cook's distance": format(cooksDistance, 2),
  });
});
