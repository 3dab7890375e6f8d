const { default: TestRunner } = require("jest-runner");

/** Runs one test file at a time: two clusters coming up at once would starve each other. */
module.exports = class SerialRunner extends TestRunner {
  isSerial = true;
};
