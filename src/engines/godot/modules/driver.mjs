
const along = (curve, x) => {
  const next = curve.findIndex((point) => x < point[0]);
  if (next <= 0) return curve.at(next)[1];
  const [[x0, y0], [x1, y1]] = [curve[next - 1], curve[next]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
};
const scaled = (v, by) => v.map((part) => part * by);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const turned = (q, v) => {
  const twice = scaled(cross(q, v), 2);
  return cross(q, twice).map((part, axis) => v[axis] + q[3] * twice[axis] + part);
};
const axes = (q) => [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((axis) => turned(q, axis));

/** In newtons on each driven wheel, at a speed in m/s. */
function fullForce(speed) {
  const { torque, gears, shiftRpm, launchRpm, pull, traction } = tune.engine;
  const gear = gears.find((gear) => gear * speed < shiftRpm) ?? gears.at(-1);
  return Math.min(along(torque, Math.max(gear * speed, launchRpm)) * gear * pull, traction);
}

/** Adds what a ray-cast vehicle lacks: gears, bars, drag, tyres that give, and the roll that side forces should give. */
function driver(car) {
  const dt = 1 / tune.rate;
  let angle = 0;
  let sideways = 0;
  let before = null;
  const grounded = (index) => car.length(index) !== null;
  const squash = (index) => tune.wheels[index].restLength - (car.length(index) ?? tune.wheels[index].restLength);

  function workWheels({ throttle = 0, brake = 0, handbrake = 0, steer = 0, steerAngle }) {
    const { rotation, velocity, spin } = car.motion();
    const [left, up, nose] = axes(rotation);
    const speed = Math.abs(dot(velocity, nose));
    const wanted = steer * tune.maxSteer * along(tune.steerAtSpeed, speed * 3.6);
    const reach = tune.steerRate > 0 ? tune.steerRate * dt : Infinity;
    angle = steerAngle ?? Math.min(Math.max(wanted, angle - reach), angle + reach);
    const pull = throttle < 0 && dot(velocity, nose) < -tune.engine.reverseSpeed ? 0 : throttle * fullForce(speed);
    // The springs act before the tyres do, which then feel the roll that they have begun.
    const across = (index) => tune.wheels[index].mount[0];
    const barred = tune.bars.map(([one, other, rate]) => rate * (squash(one) - squash(other)) * (across(one) - across(other)));
    const righting = -barred.reduce((sum, torque) => sum + torque, tune.height * tune.mass * sideways);
    const rolling = spin.map((part, axis) => part + (nose[axis] * righting * dt) / tune.inertia[2]);
    tune.wheels.forEach((wheel, index) => {
      const braking = wheel.steered ? brake * tune.brake : brake * tune.brake * tune.rearBrake + handbrake * tune.handbrake;
      const aim = wheel.steered ? angle : 0;
      const swing = cross(rolling, turned(rotation, [wheel.mount[0], -tune.height, wheel.mount[2]]));
      const [aside, ahead] = [left, nose].map((axis) => dot(velocity, axis) + dot(swing, axis));
      const slip = Math.atan(aside / ahead) - aim;
      // These tyres grip far too firmly, so each is let follow its own sliding. That fades out at a crawl.
      const yielded = speed > 1 && !car.yieldsItself ? Math.min(speed - 1, 1) * Math.min(Math.max(wheel.yielding * slip, -0.2), 0.2) : 0;
      const steering = aim + yielded - (car.turnsFirst ? dot(spin, up) * dt : 0);
      car.command(index, wheel.driven ? pull : 0, braking * dt, steering);
    });
    car.runWheels?.();
  }

  function pushBody({ rotation, velocity }) {
    const [left, up, nose] = axes(rotation);
    for (const [one, other, rate] of tune.bars) {
      for (const [own, opposite] of [[one, other], [other, one]].filter(([own]) => grounded(own))) {
        const [x, , z] = tune.wheels[own].mount;
        car.push(scaled(up, rate * (squash(own) - squash(opposite)) * dt), turned(rotation, [x, -tune.height, z]));
      }
    }
    car.push(scaled(velocity, -(tune.drag * Math.hypot(...velocity) + tune.rolling) * dt), [0, 0, 0]);

    const most = tune.gravity * Math.max(...tune.wheels.map((wheel) => wheel.friction));
    const felt = before && tune.wheels.some((_, index) => grounded(index)) ? (dot(velocity, left) - dot(before, left)) / dt : 0;
    sideways += (Math.min(Math.max(felt, -most), most) - sideways) * Math.min(dt / 0.04, 1);
    before = velocity;
    car.twist(scaled(nose, (1 - ROLL_INFLUENCE) * tune.height * tune.mass * sideways * dt));
  }

  // The pushes come between the wheels and the body's move, since the dampers would answer any that came before.
  return (controls = {}) => {
    const motion = car.motion();
    if (car.turnsFirst) pushBody(motion);
    workWheels(controls);
    if (!car.turnsFirst) pushBody(motion);
  };
}

/** More than this makes the side forces shake the body. Rapier has no other value. */
const ROLL_INFLUENCE = 0.1;
