// Runs exported modules in PlayCanvas, with no graphics, and compares them with Skidpad's results for the same Jolt car.
// Run it in a folder that has playcanvas 2.8 and jolt-physics 0.36 installed, and a checkout of Gamebop/physics:
//
//   node playcanvas.mjs SKIDPAD CHECKOUT
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [skidpad, checkout] = process.argv.slice(2);
/** @type {(file: string) => string} */
const url = (file) => pathToFileURL(resolve(file)).href;
/** @type {(...words: string[]) => string} */
const run = (...words) => execFileSync(skidpad, words, { stdio: ['ignore', 'pipe', 'ignore'], encoding: 'utf8' });

// What a browser and the binding's bundler would define.
globalThis.self = globalThis;
globalThis.$_DEBUG = false;
globalThis.require = createRequire(import.meta.url);
const pc = await import(url('node_modules/playcanvas/build/playcanvas/src/index.js'));
const physics = await import(url(`${checkout}/src/index.mjs`));

/** Each case's preset, and what is set in it. @type {Record<string, string[]>} */
const CASES = {
  sedan: ['sedan'],
  hatchback: ['hatchback'],
  sports: ['sports'],
  'six-wheeler': ['six-wheeler'],
  'low-gravity': ['jolt', 'gravity=4'],
  'grip-times-10': ['jolt', 'longitudinalImpulseMultiplier=10'],
  manual: ['jolt', 'transmission.mode=manual'],
};
const TOLERANCE = 0.03;
const WALL = 30;

/** A car that has stood for five seconds, with a wall ahead of it if `walled`. */
class Rig {
  /** @param {any} module @param {boolean} walled @returns {Promise<Rig>} */
  static async of(module, walled = false) {
    const canvas = { id: 'none', width: 1, height: 1, style: {}, getBoundingClientRect: () => ({ width: 1, height: 1 }) };
    const app = new pc.Application(canvas, { graphicsDevice: new pc.NullGraphicsDevice(canvas) });
    const glueUrl = url('node_modules/jolt-physics/dist/jolt-physics.wasm-compat.js');
    await physics.init(app, { ...module.stepping, glueUrl, wasmUrl: glueUrl, manualStep: true, useMotionStates: false });
    /** @type {(place: number[], body: object) => any} */
    const add = (place, body) => {
      const entity = new pc.Entity('', app);
      entity.setPosition(...place);
      app.root.addChild(entity);
      entity.addComponent('body', body);
      return entity;
    };
    add([0, -1, 600], { halfExtent: new pc.Vec3(200, 1, 700), friction: module.about.groundFriction });
    if (walled) add([0, 3, WALL + 2], { halfExtent: new pc.Vec3(50, 3, 2) });
    const { body, vehicle } = module.options(pc, physics);
    const entity = add([0, 1.5, 0], body);
    entity.addComponent('constraint');
    const car = entity.constraint.addVehicle(physics.CONSTRAINT_TYPE_VEHICLE_WHEEL, vehicle);
    const rig = Object.assign(new Rig(), { app, entity, car, body, dt: module.stepping.fixedStep });
    rig.drive(0, 0, (time) => time >= 5);
    return rig;
  }

  /** @returns {number} in km/h */
  get speed() {
    return 3.6 * Math.hypot(this.entity.body.linearVelocity.x, this.entity.body.linearVelocity.z);
  }

  /** @param {number} throttle @param {number} brake @param {(time: number) => boolean} done @returns {number} how long it took */
  drive(throttle, brake, done) {
    let time = 0;
    for (; !done(time) && time < 40; time += this.dt) {
      this.car.setDriverInput(throttle, 0, brake, 0);
      this.app.physics.step();
    }
    return time;
  }
}

for (const [name, [preset, ...edits]] of Object.entries(CASES)) {
  const source = `${name}-source.${preset === 'jolt' ? 'json' : 'ron'}`;
  run('set', preset, ...edits, '-o', source);
  for (const ending of ['json', 'mjs']) run('convert', source, `${name}.${ending}`);
  const wanted = JSON.parse(run('test', `${name}.json`, '--only', 'settle,launch', '--json')).metrics;
  const module = await import(url(`${name}.mjs`));

  const rig = await Rig.of(module);
  const measured = { com_height_m: rig.entity.getWorldTransform().transformPoint(rig.body.massOffset).y };
  measured.time_to_60_kmh_s = rig.drive(1, 0, () => rig.speed >= 60);
  rig.drive(1, 0, (time) => time + measured.time_to_60_kmh_s >= 20 - rig.dt / 2);
  measured.speed_at_20_s_kmh = rig.speed;
  const errors = Object.entries(measured).map(([id, value]) => [id, value / wanted[id] - 1]);

  const crash = await Rig.of(module, true);
  crash.drive(1, 0, (time) => time >= 12);
  const stopped = crash.entity.getPosition().z < WALL;

  const met = stopped && errors.every(([, error]) => Math.abs(error) <= TOLERANCE);
  const columns = errors.map(([id, error]) => `${id} ${(100 * error).toFixed(1).padStart(5)}%`);
  console.log(name.padEnd(14), columns.join('  '), stopped ? ' stops at a wall' : ' DRIVES THROUGH A WALL', met ? '' : 'MISSED');
  if (!met) process.exitCode = 1;
}
process.exit();
