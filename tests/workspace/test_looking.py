from skillsight.workspace.workspace import Workspace


def test_a_look_at_an_unchanged_workspace_is_no_news(world):
    """An editor asks again at each piece of news, so it would never stop."""
    world.skill("skills/tidy")
    workspace, news = Workspace([world.project]), []
    workspace.on_refresh = lambda: news.append(workspace.snapshot)
    first = workspace.survey()
    workspace.survey()
    assert news == [first]
