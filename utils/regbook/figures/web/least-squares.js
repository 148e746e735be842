const scatter = new Plot({
  description: "Price against living area for ten houses, with the least-squares line and the mean price",
  x: { label: "Living area (1,000 sq ft)", range: [0, 4], ticks: [0, 1, 2, 3, 4], step: 0.1, decimals: 2 },
  y: { label: "Price ($100,000)", range: [0, 12], ticks: [0, 3, 6, 9, 12], step: 0.25, decimals: 2 },
  legend: { "Least-squares line": "blue", "Mean price": "grey dashed" },
});
const bars = new Plot({
  description: "Bars showing that SSR and SSE, stacked, are as tall as SST",
  x: { label: "SST = SSR + SSE", range: [0, 4], ticks: [] },
  y: () => {
    // The axis grows only in doublings, so that a bar can be seen to grow and shrink.
    const top = 80 * 2 ** Math.max(0, Math.ceil(Math.log2(totalSumOfSquares() / 80)));
    return { label: "Sum of squares, in ($100,000)²", range: [0, top], ticks: evenlySpaced(0, top, 5) };
  },
});

data.points.forEach((_, index) => {
  const moved = (point) => ({ points: state.points.with(index, point) });
  handle(scatter, `House ${index + 1}`, "", () => state.points[index], moved);
});
choice("shown", "Show the distances behind", {
  sse: "SSE (residual)",
  ssr: "SSR (regression)",
  sst: "SST (total)",
});

function totalSumOfSquares() {
  const { meanY } = fitLine(state.points);
  return sum(state.points, ({ y }) => (y - meanY) ** 2);
}

start({ points: data.points, shown: "sse" }, () => {
  const { meanY, intercept, slope, predict, sse } = fitLine(state.points);
  const sst = totalSumOfSquares();
  const ssr = sum(state.points, ({ x }) => (predict(x) - meanY) ** 2);
  const colour = { sse: "red", ssr: "green", sst: "grey" };

  scatter.horizontal(meanY, "grey dashed");
  scatter.curve(predict, "blue");
  for (const { x, y } of state.points) {
    const ends = { sse: [y, predict(x)], ssr: [predict(x), meanY], sst: [y, meanY] };
    scatter.vertical(x, colour[state.shown], ends[state.shown]);
  }

  bars.vertical(1.4, `bar ${colour.sst}`, [0, sst]);
  bars.vertical(2.6, `bar ${colour.ssr}`, [0, ssr]);
  bars.vertical(2.6, `bar ${colour.sse}`, [ssr, ssr + sse]);
  const apart = bars.y.range[1] / 14; // Keeps the two labels off each other when the bars are short.
  bars.note({ x: 0.9, y: sst / 2 }, "SST", "end");
  bars.note({ x: 3.1, y: ssr / 2 }, "SSR", "start");
  bars.note({ x: 3.1, y: Math.max(ssr + sse / 2, ssr / 2 + apart) }, "SSE", "start");

  showNumbers({
    Intercept: format(intercept, 2),
    Slope: format(slope, 2),
    "R²": format(ratio(ssr, sst), 3),
    SST: format(sst, 2),
    SSR: format(ssr, 2),
    SSE: format(sse, 2),
  });
});
