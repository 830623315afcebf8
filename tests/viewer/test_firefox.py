"""The tests of the offline file that depend on a browser's own WebGL, pointer or keys, again."""

import pytest
from viewer.test_keyboard import (  # noqa: F401
    test_shortcuts_work_after_a_menu_or_the_legend_was_used,
    test_the_search_box_takes_typing_in_any_spelling_and_lets_tab_out,
)
from viewer.test_live import (  # noqa: F401
    test_a_cluster_in_shadow_has_round_points_and_the_floor_is_as_light_as_the_tracers,
    test_a_file_opens_offline_on_the_same_view,
    test_the_light_can_be_frozen_or_put_on_the_selection,
)


@pytest.fixture(scope="module")
def browser_name():
    return "firefox"
