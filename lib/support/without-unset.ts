/** For settings that are spread over defaults, which a key set to undefined would wipe out. */
export function withoutUnset<Settings extends object>(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as Settings;
}
