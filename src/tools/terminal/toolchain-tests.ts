// How the test commands of the machine's toolchains look, and how each ends when it ran no test.

export const RUNS_TOOLCHAIN_TESTS = [
  /^(go|bun|deno|dotnet|swift|mix) test( |$)/,
  /^cargo (\+\S+ |-\S+ )*(t|test|nextest run)( |$)/,
  /^g?make (\S+ )*(tests?|check)( |$)/,
  /^mvnw? (\S+ )*(test|verify|integration-test)( |$)/,
  /^gradlew? (\S+ )*(\S*:)?(test|check)( |$)/,
];

/** They list or build the tests, or leave them out. */
export const RUNS_NO_TOOLCHAIN_TEST =
  /^go test (\S+ )*-(c|n|list)\b|^cargo .* --(no-run|list)( |$)|^g?make (\S+ )*(-[nqt]|--dry-run)( |$)|-D(skipTests|maven\.test\.skip)(?!=false)|^gradlew? (\S+ )*(-x test|-m|--dry-run)( |$)/;

/** Only the end of the output is known, so Go's and Cargo's count only where their start can be seen. */
export const NO_TOOLCHAIN_TEST_PASSED = [
  /^(?:(?:\? +\t\S+\t\[no test files\]|ok +\t.* \[no tests to run\])\n)+(?:\n|$)/,
  /^\nrunning \d+ tests?\n(?![\s\S]*\b[1-9]\d* passed)/,
  /^g?make(\[\d+\])?: (Nothing to be done for [`'](tests?|check)'|[`'](tests?|check)' is up to date)/m,
  /^(?![\s\S]*Tests run: [1-9])(?![\s\S]*Reactor Summary)[\s\S]*\[INFO\] (No tests to run|Tests are skipped)/,
  /^> Task :test (NO-SOURCE|SKIPPED)$(?![\s\S]*^> Task \S+:test)/m,
];

/** How each ends when it could not fetch a package, as when it had no network. */
export const LACKED_A_DOWNLOAD = Object.values({
  go: /^(go|\S+\.go:\d+:\d+): .*Get "https?:.*dial tcp/m,
  cargo: /^error: (failed to (download|get)|no matching package named)[\s\S]*offline/m,
  maven: /^\[ERROR\] \[Help \d\] \S+\/(Dependency|Plugin)ResolutionException$/m,
  gradle: /^> Could not resolve all (files|dependencies|artifacts) for configuration/m,
});
