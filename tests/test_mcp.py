import asyncio
import json
import subprocess

from mcp import Client, StdioServerParameters

from support.home import ECHOD


def test_the_sdks_client_can_use_the_tools(home):
    home.log().say("硬盘快满了")

    async def session():
        async with Client(StdioServerParameters(command=ECHOD, args=["mcp"], env=home.env)) as client:

            async def use(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.is_error, result.content[0].text

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert "forget" not in tools
            assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == {
                *("recall_save", "recall_delete", "recovery_create", "recovery_delete")
            }
            assert not {"caller", "timeZone"} & tools["memory_echo"].input_schema["properties"].keys()
            assert "硬盘快满了" in (await use("memory_echo", query="硬盘", days=None))[1]
            assert await use("memory_echo", limit=0) == (True, "limit: Input should be greater than or equal to 1")
            assert (await use("forget", match="硬盘"))[0]
            assert await use("recall_search") == (True, "root: name the project's folder")
            await use("recall_save", role="user", text="a decision", root=str(home.path))
            assert "a decision" in (await use("recall_search", root=str(home.path)))[1]
            code = json.loads((await use("recovery_create"))[1])["code"]
            assert (await use("recovery_show", code=code))[1].endswith("记忆已恢复。")

    asyncio.run(session())


def test_the_server_exits_when_its_client_goes_away(home):
    assert subprocess.run([ECHOD, "mcp"], env=home.env, input=b"", timeout=120, check=False).returncode == 0
