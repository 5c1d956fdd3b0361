// Compares exported cars in real Jolt with their results in Skidpad. scripts/check-export runs it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const [skidpad, rate, ...names] = process.argv.slice(2);
const { perform } = await import(`${process.cwd()}/manoeuvres.mjs`);
const run = (program, ...rest) => JSON.parse(execFileSync(program, rest, { stdio: ['ignore', 'pipe', 'inherit'] }));
// Each metric's manoeuvre and name in the scripts for Jolt's npm package, and its tolerance.
const METRICS = {
  com_height_m: ['settle', 'comHeight', 0.01],
  time_to_100_kmh_s: ['throttle', 'timeTo100', rate < 240 ? 0.1 : 0.01],
  brake_80_kmh_m: ['brake', 'distance', 0.02],
  yaw_rate_deg_s: ['stepSteer', 'yawRate', 0.01],
  roll_deg: ['stepSteer', 'roll', 0.01],
};

for (const name of names) {
  const source = run(skidpad, 'test', name, '--only', 'settle,launch,brake,step_steer', '--json').metrics;
  const [car, native] = [JSON.parse(readFileSync(`${name}.json`)), run('./drive', `${name}-cpp.json`)];
  for (const [id, [manoeuvre, key, tolerance]] of Object.entries(METRICS)) {
    const errors = [perform(car, manoeuvre, +rate).metrics[key], native[id]].map((value) => value / source[id] - 1);
    const met = errors.every((error) => Math.abs(error) <= tolerance);
    const [json, cpp] = errors.map((error) => `${(100 * error).toFixed(1)}%`.padStart(6));
    console.log(`${name.padEnd(12)} ${id.padEnd(18)} ${source[id]?.toFixed(3).padStart(7)}  JSON ${json}  C++ ${cpp}  ${met ? '' : 'MISSED'}`);
    if (!met) process.exitCode = 1;
  }
  // The module must at least load, and give each wheel.
  const { options } = await import(`${process.cwd()}/${name}.mjs`);
  if (options({ Vec3: Array, Curve: Array }, {}).vehicle.wheelsSettings.length !== car.wheels.length) process.exitCode = 1;
}
