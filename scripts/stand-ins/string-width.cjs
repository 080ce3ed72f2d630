// Loads it at its first use. yargs would load two versions at each start, which takes 35 ms, and needs them only for help.
module.exports = (...args) => require('../../node_modules/string-width/index.js').default(...args);
