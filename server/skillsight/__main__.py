from skillsight.cli.main import run

run()
