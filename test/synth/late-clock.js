// Preloaded into a process to stop its clock in the year 2096.
const NOW = 4e12;

globalThis.Date = class extends Date {
  constructor(...args) {
    super(...(args.length > 0 ? args : [NOW]));
  }

  static now() {
    return NOW;
  }
};
