// Plays the studio through real keys and a real mouse. The page's clock moves only when it is told to, so nothing
// depends on how fast frames are drawn, and few are.
import { decode } from 'fast-png';
import { readSave } from 'karst';
import { watchErrors } from './browser.ts';

/** The studio's own figures, in radians a pixel and metres a second. */
const TURN = 0.0022;
const WALK = 4;
/** The address is written twice a second. */
const REPORT_MS = 500;
const POLL_MS = 200;
/** A busy machine may take minutes over a page's shaders. */
export const PATIENCE_MS = 240_000;

export class StudioPage {
  page;
  errors;
  #mouse = { x: 0, y: 0 };

  /** Stops a context's clock. Call it before any page opens. */
  static async prepare(context) {
    context.setDefaultTimeout(PATIENCE_MS);
    await context.addInitScript(() => {
      const request = requestAnimationFrame.bind(window);
      window.nextPaint = () => new Promise((resolve) => request(resolve));
    });
    await context.clock.pauseAt(Date.now() + 2 * PATIENCE_MS);
  }

  static async open(context, url) {
    const studio = new StudioPage();
    studio.page = await context.newPage();
    studio.errors = watchErrors(studio.page);
    await studio.page.goto(url);
    return studio;
  }

  parameter(name) {
    return new URL(this.page.url()).searchParams.get(name);
  }

  /** As the address has them. */
  get eye() {
    return this.parameter('from').split(',').map(Number);
  }

  get gaze() {
    const { eye } = this;
    return this.parameter('to')
      .split(',')
      .map((metres, axis) => metres - eye[axis]);
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  /** Lets time pass, in one frame. */
  async wait(ms = REPORT_MS) {
    await this.page.clock.fastForward(Math.round(ms));
    await this.page.evaluate(() => location.href);
  }

  /** Draws frames until a function gives true. */
  async until(test, what = test) {
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await test())) {
      if (Date.now() > deadline)
        throw new Error(
          `waited in vain for ${what}, on a page that says: ${await this.page.innerText('body')}`,
        );
      // Frames that were asked for faster than a slow driver draws them would pile up.
      await Promise.all([
        this.page.evaluate(() => nextPaint().then(nextPaint)),
        this.page.waitForTimeout(POLL_MS),
      ]);
      await this.wait(100);
    }
  }

  shows(id, text) {
    return this.until(async () => (await this.text(id)).includes(text), text);
  }

  async picture() {
    await this.wait();
    await this.until(() => this.page.evaluate(() => document.querySelector('progress').value === 1));
    return decode(await this.page.screenshot({ style: '#overlay { display: none !important }' }));
  }

  /** Clicks on the world, and so asks for the pointer. */
  async grab() {
    const { width, height } = this.page.viewportSize();
    this.#mouse = { x: width / 2, y: height - 5 };
    await this.page.mouse.click(this.#mouse.x, this.#mouse.y);
    await this.until(() => this.page.evaluate(() => (document.body.dataset.mouse ?? 'free') !== 'free'));
  }

  async click(button = 'left') {
    await this.page.mouse.down({ button });
    await this.page.mouse.up({ button });
  }

  /** Holds a key, and then waits for the player to come to rest. */
  async hold(key, seconds) {
    await this.page.keyboard.down(key);
    for (let left = seconds; left > 0; left--) await this.wait(1000 * Math.min(left, 1));
    await this.page.keyboard.up(key);
    await this.wait(2 * REPORT_MS);
  }

  /** Needs the pointer's lock, and a wait since the last turn. */
  async lookAt(point) {
    const anglesOf = ([x, y, z]) => [Math.atan2(x, -z), -Math.atan2(y, Math.hypot(x, z))];
    const [was, wanted] = [this.gaze, point.map((metres, axis) => metres - this.eye[axis])].map(anglesOf);
    const right = Math.atan2(Math.sin(wanted[0] - was[0]), Math.cos(wanted[0] - was[0]));
    this.#mouse.x += Math.round(right / TURN);
    this.#mouse.y += Math.round((wanted[1] - was[1]) / TURN);
    await this.page.mouse.move(this.#mouse.x, this.#mouse.y);
  }

  async walkTo([x, , z]) {
    const { eye } = this;
    await this.lookAt([x, eye[1] - 0.5, z]);
    await this.hold('w', Math.hypot(x - eye[0], z - eye[2]) / WALK);
  }

  /** Presses a button, even in a menu that is closed. */
  choose(name) {
    return this.page.getByRole('button', { name, includeHidden: true }).first().dispatchEvent('click');
  }

  /** Does something in a drawer, and shuts it again, since it covers a window this small. */
  async inDrawer(name, act) {
    const button = this.page.locator('#toolbar').getByRole('button', { name });
    await button.dispatchEvent('click');
    await act?.();
    await button.dispatchEvent('click');
  }

  /** Fills in a field of the World drawer. */
  enter(label, text) {
    return this.inDrawer('World', async () => {
      await this.page.getByLabel(label, { exact: true }).fill(text);
      await this.page.keyboard.press('Enter');
    });
  }

  /** What one of IndexedDB's stores holds, after each record has been set to `value` if that is given. */
  stored(storeName, value) {
    return this.page.evaluate(
      async ([storeName, value]) => {
        const done = (request) =>
          new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
        const database = await done(indexedDB.open('karst'));
        const store = database.transaction(storeName, 'readwrite').objectStore(storeName);
        const keys = await done(store.getAllKeys());
        for (const key of value ? keys : []) await done(store.put(value, key));
        return (await done(store.getAll())).map((record, index) => ({ key: keys[index], record }));
      },
      [storeName, value],
    );
  }

  async edits() {
    return (await this.download()).world.edits;
  }

  /** The world in the file that the Save menu gives, and that file. */
  async download() {
    const [file] = await Promise.all([
      this.page.waitForEvent('download'),
      this.page.locator('#download').dispatchEvent('click'),
    ]);
    const buffer = Buffer.concat(await (await file.createReadStream()).toArray());
    return { world: readSave(buffer), buffer };
  }
}
