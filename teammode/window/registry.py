"""The sidebar's pages. Adding one is two lines here, and each is imported only when it is first opened."""

from enum import StrEnum


class Place(StrEnum):
    """A page, by its title."""

    PROJECTS = "Projects"
    TEAM_PANEL = "Team panel"
    WORKFLOWS = "Workflows"
    LARGE_PROJECTS = "Large projects"
    HISTORY = "History"
    RECORDS = "Records"
    ACTIVITY = "Activity"
    CONNECTIONS = "Connections"
    SETTINGS = "Settings"
    ADD_PROJECT = "Add a project"


# Each one's icon, and its class below this package.
PAGES = {
    Place.PROJECTS: ("folder-outline", "pages.projects:ProjectsPage"),
    Place.TEAM_PANEL: ("rocket-launch-outline", "panel.page:TeamPanel"),
    Place.WORKFLOWS: ("sitemap-outline", "workflows.page:WorkflowsPage"),
    Place.LARGE_PROJECTS: ("map-marker-path", "briefs.page:BriefsPage"),
    Place.HISTORY: ("history", "pages.history:HistoryPage"),
    Place.RECORDS: ("file-document-outline", "records.page:RecordsPage"),
    Place.ACTIVITY: ("format-list-bulleted", "pages.activity:ActivityPage"),
    Place.CONNECTIONS: ("power-plug-outline", "pages.connections:ConnectionsPage"),
    Place.SETTINGS: ("cog-outline", "pages.settings:SettingsPage"),
    Place.ADD_PROJECT: ("plus", "pages.add_project:AddProjectPage"),
}
LISTED = [place for place in PAGES if place not in (Place.SETTINGS, Place.ADD_PROJECT)]  # Those have their own spots.
