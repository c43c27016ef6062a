// A walk through all that `valley` has to show, and a count of the shaders that are built on the way.

/** Returns a list that grows by a line for each shader that three.js writes, and each call that compiles one. */
export function watchBuilds(renderer) {
  const builds = [];
  const { device } = renderer.backend;
  for (const method of ['createShaderModule', 'createRenderPipeline', 'createRenderPipelineAsync']) {
    const create = device[method].bind(device);
    device[method] = (descriptor) => {
      builds.push(`${method} ${descriptor.label}`);
      return create(descriptor);
    };
  }
  renderer.debug.onNodeBuilderCreated = (_, { material }) => builds.push(`nodes ${material.name}`);
  return builds;
}

/** `draw` must render one frame of the view. */
export async function tour({ view, camera, draw }) {
  const { world } = view;
  async function visit({ from, to }) {
    camera.position.set(...from);
    camera.lookAt(...to);
    await view.ready();
    for (let quarter = 0; quarter < 4; quarter++) {
      await draw();
      camera.rotateY(Math.PI / 2);
    }
  }

  view.hour = 12;
  for (const shot of ['cave', 'mouth', 'hamlet', 'room', 'cellar', 'forest']) await visit(world.shot(shot));
  world.edit({ op: 'dig', shape: 'sphere', center: camera.position.toArray(), radius: 4 });
  view.torch = true;
  await visit(world.shot('forest'));
  await visit(underWater(world));
  for (const [hour, weather] of [
    [19, 'rain'],
    [1, 'snow'],
  ]) {
    Object.assign(view, { hour, weather });
    await visit(world.shot('shore'));
  }
}

/** A metre under the lake that the shore looks at. */
function underWater(world) {
  const { from, to } = world.shot('shore');
  const length = Math.hypot(to[0] - from[0], to[2] - from[2]);
  const at = (metres) =>
    from.map((start, axis) =>
      axis === 1 ? world.recipe.water - 1 : start + (metres * (to[axis] - start)) / length,
    );
  for (let metres = 0; metres < 500; metres += 5)
    if (world.waterLevel(...at(metres)) !== null) return { from: at(metres), to: at(metres + 1) };
  throw new Error('the shore looks at no lake');
}
