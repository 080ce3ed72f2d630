// Started by raceInNamespace. Usage: race.ts PEERS TRIALS OUTER_NAMESPACE
import { race } from '../peers.js';

const [peers = '', trials, outer] = process.argv.slice(2);
console.log(JSON.stringify(await race(peers, Number(trials), outer)));
process.exit();
