import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """`make test-e2e` installs all that these tests need, so a skip would hide a failure."""
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report
