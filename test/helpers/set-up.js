const { dirname } = require("node:path");
const fc = require("fast-check");

jest.setTimeout(globalThis.TEST_TIMEOUT_MS);
fc.configureGlobal({ seed: 1, numRuns: 200 });

// The zip library is most of the modules that cdktf loads, anew for each test file. This loads it on first use.
const archiver = require.resolve("archiver", { paths: [dirname(require.resolve("cdktf"))] });
jest.doMock(
  archiver,
  () =>
    (...args) =>
      jest.requireActual(archiver)(...args),
);
