import { Color, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { atmosphere } from './atmosphere.ts';
import { luminanceOf } from './heavens.ts';
import { Irradiance } from './irradiance.ts';
import { PhysicalSky } from './physical-sky.ts';

const sky = new PhysicalSky({ clouds: 0.35, cloudBase: 1500, cloudSteps: 1 });

function lightAt(hour, overcast = 0) {
  sky.setConditions({ hour, overcast });
  const [sun, shade] = [sky.sunlight.clone(), sky.irradiance.onLevel(new Color())];
  const level = luminanceOf(...shade) + luminanceOf(...sun) * Math.max(0, sky.toSun.y);
  return { sun, shade, level };
}

test('irradiance is near the integral of radiance times cosine', () => {
  const irradiance = new Irradiance();
  // Over the upper half of a sphere, cos integrates to π, and cos² to 2π/3.
  irradiance.fit(({ x, y }, out) => out.setRGB(1, Math.max(0, y), x + 1));
  const { r, g, b } = irradiance.onLevel(new Color());
  expect([r / Math.PI, g / ((2 * Math.PI) / 3), b / Math.PI]).toEqual(
    [1, 1, 1].map((one) => expect.closeTo(one, 1.5)),
  );
});

test("a lower sun is dimmed by Beer's law through Kasten and Young's air mass", () => {
  const blueAt = (degrees) =>
    atmosphere().sunlightAt(0.5, Math.sin((degrees * Math.PI) / 180), new Color()).b;
  for (const degrees of [50, 30, 10]) {
    const airMass = 1 / (Math.sin((degrees * Math.PI) / 180) + 0.50572 * (degrees + 6.07995) ** -1.6364);
    expect(Math.log(blueAt(degrees)) / Math.log(blueAt(90)) / airMass).toBeCloseTo(1, 1);
  }
});

test('noon is white with blue shade, sunset is red, night is dim, and rain hides the sun', () => {
  const [noon, sunset, night, rain] = [lightAt(12), lightAt(18.7), lightAt(0), lightAt(12, 1)];
  expect(noon.sun.b / noon.sun.r).toBeGreaterThan(0.75);
  expect(noon.shade.b / noon.shade.r).toBeGreaterThan(1.5);
  expect(sunset.sun.r / sunset.sun.b).toBeGreaterThan(5);
  expect(night.level / noon.level).toBeGreaterThan(0.01);
  expect(night.level / noon.level).toBeLessThan(0.05);
  expect([night.sun.r, rain.sun.r]).toEqual([0, 0]);
  expect(rain.shade.b / rain.shade.r).toBeLessThan(1.3);
});

test('the sun crosses from east to west, and the light never jumps', () => {
  let last = lightAt(0).level;
  for (let minute = 3; minute <= 24 * 60; minute += 3) {
    const { level } = lightAt(minute / 60);
    expect(Math.abs(Math.log(level / last)), `minute ${minute}`).toBeLessThan(0.35);
    last = level;
  }
  lightAt(6);
  expect(sky.toSun.angleTo(new Vector3(1, 0, 0))).toBeLessThan(0.3);
  lightAt(12);
  expect(sky.toSun.toArray()).toEqual([0, 0.857, 0.515].map((part) => expect.closeTo(part, 2)));
});
