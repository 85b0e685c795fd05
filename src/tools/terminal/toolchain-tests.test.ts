import { expect, test } from 'vitest';
import {
  LACKED_A_DOWNLOAD,
  NO_TOOLCHAIN_TEST_PASSED,
  RUNS_NO_TOOLCHAIN_TEST,
  RUNS_TOOLCHAIN_TESTS,
} from './toolchain-tests';

test.each([
  ['go test -race ./...', true],
  ['cargo +nightly test --workspace', true],
  ['make -j4 test', true],
  ['mvn -q clean verify', true],
  ['gradlew :app:test --offline', true],
  ['go vet ./...', false],
  ['go test -list .', false],
  ['cargo test --no-run', false],
  ['make -n test', false],
  ['make test-data', false],
  ['mvn verify -DskipTests', false],
  ['gradle check -x test', false],
])('%s runs tests: %s', (line, runs) => {
  expect(RUNS_TOOLCHAIN_TESTS.some((one) => one.test(line)) && !RUNS_NO_TOOLCHAIN_TEST.test(line)).toBe(runs);
});

const cargo = (count) => `\nrunning ${count} tests\n\ntest result: ok. ${count} passed; 0 failed; 0 ignored\n\n`;

test.each([
  ['?   \tshop\t[no test files]\n', true],
  ['ok  \tshop\t0.002s [no tests to run]\n', true],
  ['?   \tshop/cmd\t[no test files]\nok  \tshop\t0.002s\n', false],
  [cargo(0) + cargo(0), true],
  [cargo(0) + cargo(20), false],
  ["make: Nothing to be done for 'test'.\n", true],
  ['[INFO] No tests to run.\n[INFO] BUILD SUCCESS\n', true],
  ['[INFO] No tests to run.\n[INFO] Tests run: 3, Failures: 0\n', false],
  ['> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL\n', true],
  ['> Task :test NO-SOURCE\n> Task :app:test\n\nBUILD SUCCESSFUL\n', false],
])('%j shows that no test ran: %s', (stdout, ranNone) => {
  expect(NO_TOOLCHAIN_TEST_PASSED.some((one) => one.test(`${stdout}\n`))).toBe(ranNone);
});

test.each([
  ['e.go:2:8: example.com/a@v1.0.0: Get "https://example.com/a.zip": dial tcp: lookup example.com', true],
  ['    api_test.go:12: Get "http://localhost:81/": dial tcp: connection refused', false],
  ['error: no matching package named `itoa` found\nAs a reminder, you are using offline mode', true],
  ['[ERROR] [Help 1] http://cwiki.apache.org/confluence/display/MAVEN/DependencyResolutionException', true],
  ['[ERROR] [Help 1] http://cwiki.apache.org/confluence/display/MAVEN/MojoFailureException', false],
])('%j shows that a package could not be fetched: %s', (output, lacked) => {
  expect(LACKED_A_DOWNLOAD.some((one) => one.test(`${output}\n`))).toBe(lacked);
});
