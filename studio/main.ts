import type { StudioLaunch } from 'karst/node';
import { loadMaterials } from 'karst/three';
import { readAddress, readLimits } from './address.ts';
import { bindDesignDrawer } from './design/drawer.ts';
import { followRevisions } from './design/revisions.ts';
import { stayOnDrop } from './files/drops.ts';
import { FileTools } from './files/file-tools.ts';
import { Input } from './input/input.ts';
import { listenToKeyboard } from './input/keyboard.ts';
import { Mouse } from './input/mouse.ts';
import { Touch } from './input/touch.ts';
import { Company } from './play/company.ts';
import { bindShareDrawer } from './share/drawer.ts';
import { Stage } from './stage/stage.ts';
import { Studio } from './studio.ts';
import { bindMapMenu } from './travel/map-menu.ts';
import { bindHud, playButtons, showHud } from './ui/hud.ts';
import { showError, showStatus } from './ui/messages.ts';
import { byId, canvas, setState } from './ui/page.ts';
import { bindPhotoButton } from './ui/photo.ts';
import { bindSaveMenu } from './ui/save-menu.ts';
import { showProgress, showStats } from './ui/stats.ts';
import { bindViewMenu, showLook } from './ui/view-menu.ts';
import { bindWorldBar, playerName } from './ui/world-bar.ts';

/** Browsers limit how often a page may rewrite its URL, and figures that change faster cannot be read. */
const REPORT_INTERVAL_MS = 500;
/** A device that is lost sooner than this after loading would only be lost again. */
const LEAST_RUN_MS = 10_000;

addEventListener('error', (event) => showError(event.error ?? event.message));
addEventListener('unhandledrejection', (event) => showError(event.reason));
stayOnDrop();

// The query may hold a host's token.
const launch: StudioLaunch = await (await fetch(`launch.json${location.search}`)).json();
const materials = await loadMaterials(launch.materials ?? {});
const stage = await Stage.start({
  canvas,
  materials,
  ...readLimits(),
  onLook: showLook,
  onDeviceLost: recover,
});
const input = new Input();
const mouse = new Mouse(canvas, input);
const touch = new Touch(canvas, byId('stick'), playButtons, input);
const company = new Company(stage);
const studio = new Studio(launch, stage, input);
const files = new FileTools(studio, stage, launch.shared ?? false);
let lastFrameMs = performance.now();

function frame(): void {
  const seconds = (performance.now() - lastFrameMs) / 1000;
  lastFrameMs += seconds * 1000;
  const { game } = studio;
  if (!game) return;
  const { session, player } = game;
  game.catchUp();
  stage.camera.updateMatrixWorld();
  session.setPresence?.({ position: player.feet, facing: player.facing, name: playerName() });
  company.update(session.others, seconds);
  files.update(seconds);
  stage.draw();

  showHud(game, stage, touch.isInUse ? 'touch' : mouse.mode);
  updateMap(game);
  showStatus(session.status);
  showProgress(stage.progress);
}

function report(): void {
  showStats(stage);
  studio.record();
}

/** The address and the save hold all of the studio's state, so a reload brings it back on a new device. */
function recover(): void {
  studio.record();
  if (performance.now() > LEAST_RUN_MS) location.reload();
  else showError('The graphics device was lost. Reload the page to go on.');
}

setState('company', launch.shared ? 'shared' : 'alone');
listenToKeyboard(canvas, input);
bindHud(input);
bindWorldBar(launch.world, (choice) => studio.open(choice));
const updateMap = bindMapMenu();
bindViewMenu((changes) => stage.adjust(changes));
bindDesignDrawer(studio);
bindSaveMenu(studio);
bindShareDrawer(studio, stage, launch);
bindPhotoButton(stage);
addEventListener('beforeunload', (event) => {
  studio.record();
  if (studio.session?.isAtRisk) event.preventDefault();
});
// A link that differs only in its recipe loads no page.
addEventListener('hashchange', () => location.reload());
stage.renderer.setAnimationLoop(frame);
setInterval(report, REPORT_INTERVAL_MS);
await readAddress().then((address) => studio.open(address), showError);
followRevisions(launch, studio);
