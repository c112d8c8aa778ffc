"""A group of commands that behaves alike in every version of click."""

from __future__ import annotations

from difflib import get_close_matches

import click

_STATUS_AFTER_SIGINT = 130


class Group(click.Group):
    """Lists its commands in the order of adding, suggests one for a typo, and stops quietly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Naming no command is a usage error, which click 8.1 would end with status 0.
        if not args and not ctx.resilient_parsing:
            click.echo(ctx.get_help(), err=True)
            ctx.exit(2)
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str, click.Command | None, list[str]]:
        name, *rest = args
        command = self.get_command(ctx, name)
        if command is None and not ctx.resilient_parsing:
            similar = ", ".join(map(repr, get_close_matches(name, self.list_commands(ctx))))
            hint = f" Did you mean {similar}?" if similar else ""
            ctx.fail(f"No such command {name!r}.{hint}")
        return name, command, rest

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Click would print "Aborted!" and exit with 1, which a shell takes for a failure.
            ctx.exit(_STATUS_AFTER_SIGINT)
