// ndjson looks for cycles in each record, which doubles the time to write it. A record is JSON, and has none.
module.exports = JSON.stringify;
