import { Browser } from './browser.js';
import { byId } from './dom.js';
import { offerToSave } from './save.js';

document.querySelectorAll<HTMLElement>('.panel').forEach(offerToSave);

const trials = byId('trials');
new Browser(trials, JSON.parse(byId('data').textContent ?? ''), trials.dataset.sampled === 'true');
