// Loads it at its first use: yargs would take 35 ms at each start to load two versions, which only help needs. Every
// package gets our own version. The path is spelt out, since the name leads back here.
module.exports = (...args) => require('../../node_modules/string-width/index.js').default(...args);
