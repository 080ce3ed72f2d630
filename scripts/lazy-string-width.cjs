// Stands for string-width in the bundle. yargs loads two versions at each start, which takes 35 ms, and only help and
// tables need one.
module.exports = (...args) => require('../node_modules/string-width/index.js').default(...args);
