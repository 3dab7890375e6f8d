jest.setTimeout(globalThis.TEST_TIMEOUT_MS);
