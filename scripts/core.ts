// What nearly every command loads. The build makes each module import this, and so one chunk of it: twenty small ones
// would take 15 ms longer to start.
import '../lib/cli/command.js';
import '../lib/config/load.js';
import '../lib/context.js';
import '../lib/package.js';
import '../lib/records/outcome.js';
import '../lib/stream/derive.js';
