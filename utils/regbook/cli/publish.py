"""`regbook publish`."""

import click

from regbook.cli.build import counties_option


@click.command()
@click.option("--push", is_flag=True, help="Also push the branch, replacing the published site.")
@click.option("--remote", default="origin", show_default=True, help="The git remote to push to.")
@counties_option
def publish(push: bool, remote: str, counties: str) -> None:
    """Build the book onto the branch gh-pages, for GitHub Pages, Colab and Binder.

    The branch holds the site, its notebooks, the student package and Binder's configuration, and no
    private solution. Your working tree is not touched, and nothing is sent without --push.

    The address comes from repository.url in _config.yml, or else from the remote origin.
    """
    from regbook.authoring.course import find_course
    from regbook.authoring.delivery.address import BRANCH, find_address
    from regbook.authoring.delivery.branch import Branch
    from regbook.authoring.masters.master import read_master
    from regbook.authoring.site.builder import build_site

    course = find_course()
    address = find_address(course.root)
    branch = Branch(course.root, remote if push else None)
    branch.prepare(address)
    branch.write(build_site(course, counties))
    if push:
        branch.push()
        click.echo(f"Pushed the branch {BRANCH} to {remote}.")
    else:
        click.echo(f"Wrote the branch {BRANCH}. Nothing was sent: add --push to send it.")

    if address.site:
        click.echo(
            f"Once that branch is served (on GitHub: Settings > Pages), the book is at {address.site}/"
        )
    else:
        click.echo("The course has no address, so the site offers downloads only. See _config.yml.")
    if private := [name for name, path in course.masters.items() if not read_master(path).public]:
        click.echo(
            f"The branch holds no solution of {', '.join(private)}, but solutions/ does: "
            "keep your other branches out of any public repository."
        )
    if branch.package_changed_unannounced():
        click.echo(
            "The package has changed but its version has not, so learners who have it will keep the old one. "
            "Raise __version__ in regbook/__init__.py."
        )
