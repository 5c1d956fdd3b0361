// Sets what a real engine found, as lines of JSON on standard input, beside Skidpad's bench.
// Usage: gaps.mjs LABEL BENCH.json MOST_PERCENT
import { readFileSync } from 'node:fs';

const [label, bench, most] = process.argv.slice(2);
const lines = readFileSync(0, 'utf8').split('\n').filter((line) => line.startsWith('{'));
const real = Object.assign({}, ...lines.map((line) => JSON.parse(line)));
const ours = JSON.parse(readFileSync(bench, 'utf8')).metrics;
const launch = ours.time_to_100_kmh_s === null ? 'time_to_60_kmh_s' : 'time_to_100_kmh_s';
const cells = ['com_height_m', launch, 'brake_80_kmh_m', 'yaw_rate_deg_s', 'roll_deg'].filter((id) => ours[id] !== null).map((id) => {
  // A body that hardly rolls is judged against a degree.
  const gap = (100 * (real[id] - ours[id])) / (id === 'roll_deg' ? Math.max(Math.abs(ours[id]), 1) : ours[id]);
  if (!(Math.abs(gap) <= Number(most))) process.exitCode = 1;
  return `${id} ${gap.toFixed(2).padStart(6)}%`;
});
console.log(`${label.padEnd(28)}${cells.join('  ')}`);
