const { dirname } = require("node:path");
const fc = require("fast-check");

jest.setTimeout(globalThis.TEST_TIMEOUT_MS);
fc.configureGlobal({ seed: 1, numRuns: 200 });

// cdktf keeps a stack trace in a plain object for each token. Mapping those to the sources is slow.
const withSourceMaps = Error.prepareStackTrace;
Error.prepareStackTrace = (holder, frames) =>
  Object.getPrototypeOf(holder) === Object.prototype ? "" : withSourceMaps(holder, frames);

// The zip library is most of the modules that cdktf loads, anew for each test file. This loads it on first use.
const archiver = require.resolve("archiver", { paths: [dirname(require.resolve("cdktf"))] });
jest.doMock(
  archiver,
  () =>
    (...args) =>
      jest.requireActual(archiver)(...args),
);
