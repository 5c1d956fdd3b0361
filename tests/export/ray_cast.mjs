// Puts an exported module through the bench's manoeuvres in the real package. Usage: ray_cast.mjs LIBRARY MODULE
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const [library, file] = process.argv.slice(2);
const require = createRequire(`${process.cwd()}/`);
const { tune, createVehicle } = await import(pathToFileURL(file));
const dt = 1 / tune.rate;
const xyz = ({ x, y, z }) => [x, y, z];

/** Each gives a function that makes a fresh world with the car in it. */
const libraries = {
  async ammo() {
    const Ammo = await require('ammojs-typed')();
    const vector = (v) => new Ammo.btVector3(...v);
    const read = (v) => [v.x(), v.y(), v.z()];
    return () => {
      const settings = new Ammo.btDefaultCollisionConfiguration();
      const world = new Ammo.btDiscreteDynamicsWorld(new Ammo.btCollisionDispatcher(settings), new Ammo.btDbvtBroadphase(), new Ammo.btSequentialImpulseConstraintSolver(), settings);
      world.setGravity(vector([0, -tune.gravity, 0]));
      const plane = new Ammo.btStaticPlaneShape(vector([0, 1, 0]), 0);
      world.addRigidBody(new Ammo.btRigidBody(new Ammo.btRigidBodyConstructionInfo(0, new Ammo.btDefaultMotionState(), plane, vector([0, 0, 0]))));
      const { body, update } = createVehicle(Ammo, world);
      return {
        step: (input) => (update(input), world.stepSimulation(dt, 0)),
        position: () => read(body.getWorldTransform().getOrigin()),
        rotation: () => ((q) => [...read(q), q.w()])(body.getWorldTransform().getRotation()),
        velocity: () => read(body.getLinearVelocity()),
        yawRate: () => body.getAngularVelocity().y(),
        setVelocity: (v) => body.setLinearVelocity(vector(v)),
      };
    };
  },
  async cannon() {
    const CANNON = require('cannon-es');
    return () => {
      const world = new CANNON.World({ gravity: new CANNON.Vec3(0, -tune.gravity, 0) });
      world.addBody(new CANNON.Body({ mass: 0, shape: new CANNON.Box(new CANNON.Vec3(5000, 1, 5000)), position: new CANNON.Vec3(7, -1, 0) }));
      const { body, update } = createVehicle(CANNON, world);
      return {
        step: (input) => (update(input), world.step(dt)),
        position: () => xyz(body.position),
        rotation: () => body.quaternion.toArray(),
        velocity: () => xyz(body.velocity),
        yawRate: () => body.angularVelocity.y,
        setVelocity: (v) => body.velocity.set(...v),
      };
    };
  },
  async rapier() {
    const RAPIER = require('@dimforge/rapier3d-compat');
    await RAPIER.init();
    return () => {
      const world = new RAPIER.World({ x: 0, y: -tune.gravity, z: 0 });
      world.timestep = dt;
      world.createCollider(RAPIER.ColliderDesc.cuboid(2000, 1, 2000).setTranslation(0, -1, 0));
      const { body, update } = createVehicle(RAPIER, world);
      return {
        step: (input) => (update(input), world.step()),
        position: () => xyz(body.translation()),
        rotation: () => ((q) => [...xyz(q), q.w])(body.rotation()),
        velocity: () => xyz(body.linvel()),
        yawRate: () => body.angvel().y,
        setVelocity: ([x, y, z]) => body.setLinvel({ x, y, z }, true),
      };
    };
  },
};

const make = await libraries[library]();
const speed = (car) => Math.hypot(car.velocity()[0], car.velocity()[2]);
const settled = () => {
  const car = make();
  for (let time = 0; time < 5; time += dt) car.step({});
  return car;
};
const results = { com_height_m: settled().position()[1] };

let car = settled();
for (let time = dt; time < 45; time += dt) {
  car.step({ throttle: 1 });
  for (const kmh of [60, 100].filter((kmh) => speed(car) >= kmh / 3.6)) results[`time_to_${kmh}_kmh_s`] ??= time;
}

car = settled();
car.setVelocity([0, 0, 80 / 3.6]);
const start = car.position();
for (let time = 0; time < 30 && speed(car) > 1 / 3.6; time += dt) car.step({ brake: 1 });
results.brake_80_kmh_m = Math.hypot(car.position()[0] - start[0], car.position()[2] - start[2]);

car = settled();
const held = 50 / 3.6;
const along = tune.wheels.map((wheel) => wheel.mount[2]);
const angle = -Math.atan(((Math.max(...along) - Math.min(...along)) * 4) / held ** 2);
const samples = [];
car.setVelocity([0, 0, held]);
for (let time = 0; time < 7; time += dt) {
  car.setVelocity(car.velocity().map((part, axis) => (axis === 1 ? part : (part * held) / speed(car))));
  car.step({ steerAngle: time > 1 ? angle : 0 });
  const [x, y, z, w] = car.rotation();
  if (time > 5) samples.push([-car.yawRate(), -Math.asin(2 * (x * y + z * w))]);
}
const mean = (column) => (samples.reduce((sum, sample) => sum + sample[column], 0) / samples.length) * (180 / Math.PI);
console.log(JSON.stringify({ ...results, yaw_rate_deg_s: mean(0), roll_deg: mean(1) }));
