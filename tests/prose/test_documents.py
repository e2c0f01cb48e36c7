"""Writers' formats. Each [[typo|word]] must be fixed, and every other typo must stay."""

# ruff: noqa: E501

import json
import re
import textwrap

import pytest
import yaml
from edits import reviewed

from likelier.checker.workspace import Workspace

WORKSPACE = Workspace()
MARK = re.compile(r"\[\[(\w+)\|(\w+)\]\]")
CASES = {
    "across.srt": """
        1
        00:00:01,000 --> 00:00:02,000 X1:10
        {\\an8}<font color="recieve">Her brother is much taller</font>

        2
        00:00:02,100 --> 00:00:04,000
        [[then|than]] the rest of us.
        3
        00:00:05,000 --> 00:00:06,000
        - Did you [[recieve|receive]] it?
        - I was only wonderi--

        4
        00:00:07,000 --> 00:00:08,000

        5
        00:00:09,000 --> 00:00:10,000
        <i>[[Definately|Definitely]] not.</i> It is defin<b>ate</b>ly late.
    """,
    "talk.vtt": """
        WEBVTT - we recieve it

        STYLE
        ::cue(.recieve) { color: red }

        NOTE we recieve it

        we recieve it
        00:01.000 --> 00:02.000 region:recieve align:start
        <v Mr Recieve>We <c.recieve>[[recieve|receive]]</c> <00:01.500>salt &amp; pepper.

        00:03.000 --> 00:04.000
        They say <lang fr>exemple</lang> for an [[exemple|example]] there.
    """,
    "german.vtt": "WEBVTT\nLanguage: de\n\n00:01.000 --> 00:02.000\nWe recieve it.",
    "guide.xml": """
        <?xml version="1.0"?>
        <!-- We [[beleive|believe]] it. -->
        <!DOCTYPE book PUBLIC "-//OASIS//DTD DocBook XML V4.5//EN" "a.dtd" [<!ENTITY a "recieve">]>
        <book lang="en"><title>How to [[recieve|receive]] mail</title>
        <author><surname>Recieve</surname></author>
        <para id="recieve">You will <emphasis>[[recieve|receive]]</emphasis> one that is much longer
          [[then|than]] the last from &recieve; and <command>recieve</command>, so
          <ulink url="recieve">wait [[untill|until]]</ulink> it is [[availble|available]]<footnote>
          <para>We [[recieve|receive]] many.</para></footnote> at <newtag>we recieve it</newtag>.
          <programlisting>we <emphasis>recieve</emphasis> it<![CDATA[<para>we recieve</para>]]>
          </programlisting><itemizedlist><listitem><para>They [[recieve|receive]]<indexterm>
          <primary>recieve</primary></indexterm> it.</para></listitem></itemizedlist>
          It is <phrase lang="fr">apartement</phrase> or <phrase role="code">recieve</phrase>.
        </para></book>
    """,
    "chapter.xml": "<chapter><para>You will [[recieve|receive]] a letter.</para></chapter>",
    "books.xml": "<book><title>How to recieve mail</title><!-- We [[beleive|believe]] it. --></book>",
    "task.dita": """
        <task id="a" xml:lang="en-us"><title>Send a [[mesage|message]]</title>
        <shortdesc>Users [[recieve|receive]] it at once.</shortdesc>
        <prolog><metadata><keywords><keyword>recieve</keyword></keywords></metadata></prolog>
        <taskbody><steps><step><cmd>Click <uicontrol>Recieve</uicontrol> [[untill|until]] it opens.</cmd>
        <info><codeblock>then <b>recieve</b> it</codeblock><p translate="no">We <b>recieve</b> it.</p>
        <image href="recieve.png"><alt>A new [[mesage|message]] in the list</alt></image></info>
        </step></steps></taskbody></task>
    """,
    "report.Rnw": """
        \\begin{document}
        We [[recieve|receive]] \\Sexpr{sum(a %in% recieve)} samples in \\Sexpr{if (a) { recieve }} days.
          <<recieve, fig.cap="a">>=
          we <- recieve
          then recieve it
          @
        They are [[definately|definitely]] clean.
        <<>>=
        then recieve it
        @ %def recieve
        \\SweaveOpts{we recieve} They [[recieve|receive]] more.
        \\end{document}
    """,
    "api.yaml": """
        info:
          title: We recieve it  # and they [[beleive|believe]] it
          description: |
            Clients [[recieve|receive]] a `recieve` token.

                then recieve it
            ```
            then recieve it
            ```
            It is [[availble|available]] at [the café](recieve).
        paths:
          /recieve:
            get:
              summary: 'Lists what users [[recieve|receive]], which they dont see'
              x-note: {description: We recieve it}
              parameters:
                - {name: recieve, description: "A \\"key\\".\\nThey [[recieve|receive]] it"}
              responses:
                default:
                  description: &a This list is much longer
                    [[then|than]] the last one
                  examples:
                    application/json: {description: We recieve it}
                    short:
                      summary: >-
                        A short [[mesage|message]] for them
                      value: {description: We recieve it}
        components:
          schemas:
            Note:
              example: {description: We recieve it}
              default: {summary: We recieve it}
              properties:
                description: {description: What they [[recieve|receive]], example: We recieve it}
                example: {description: What they [[recieve|receive]]}
        openapi: 3.1.0
    """,
    "api.json": """
        {
        \t"info": {"description": "\\ud83d\\ude80 🚀 C:\\\\users. We [[recieve|receive]] it.\\n\\n    we recieve"},
        \t"tags": [{"name": "We recieve it", "description": "They [[recieve|receive]] caf\\u00e9s"}],
        \t"swagger": "2.0"
        }
    """,
    "broken.yaml": "openapi: 3.0.0\ninfo: {description: We recieve it",
    "package.json": '{"description": "We recieve it", "dependencies": {"swagger": "2.0"}}',
    "alt.html": """
        <img title="an alt='we recieve it'" alt="Guests [[recieve|receive]] a key" src="recieve">
        <img alt='They dont [[recieve|receive]] it'><img alt="recieve"><p alt="we recieve it">
        <img data-alt="we recieve it"><img lang="fr" alt="un bel apartement">
        <pre><img alt="we recieve it"></pre>
    """,
    "alt.vue": '<template><img :alt="we + recieve" alt="We [[recieve|receive]] it" /></template>',
    "alt.mdx": '<Image alt="We [[recieve|receive]] it" /> <img alt={we + recieve} />',
    "alt.md": 'See <img alt="how we [[recieve|receive]] it"> and `<img alt="we recieve it">`.',
    "alt.rst": """
        .. image:: recieve.png
           :class: we recieve
           :alt: Guests [[recieve|receive]] a key

        .. figure:: a.png
           :alt: Guests [[recieve|receive]] a key
    """,
    "alt.adoc": """
        image::recieve.png[Guests [[recieve|receive]] a key,200,role=we recieve]

        See image:a.png[how we [[recieve|receive]] it] and image:a.png[recieve].
    """,
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_prose_is_fixed(name, start, line_end, tmp_path):
    text = start + textwrap.dedent(CASES[name]).lstrip("\n").replace("\n", line_end)
    review = reviewed(WORKSPACE, tmp_path / name, MARK.sub(r"\1", text))
    assert review.fixed().decode() == MARK.sub(r"\2", text)


@pytest.mark.parametrize("style", [None, "'", '"', "|", ">", "json"])
def test_a_description_in_any_style(style, tmp_path):
    def spec(word):
        text = f"It's “new”: you {word} `recieve` and more.\n\n    we recieve\n\nThey {word} it.\n"
        return {"openapi": "3.0.0", "info": {"description": text, "title": "We recieve it"}}

    wrong = spec("recieve")
    text = (
        json.dumps(wrong)
        if style == "json"
        else yaml.dump(wrong, default_style=style, allow_unicode=True)
    )
    assert yaml.safe_load(reviewed(WORKSPACE, tmp_path / "a.yml", text).fixed()) == spec("receive")


def test_a_broken_specification_is_not_called_clean(tmp_path):
    (typo,) = reviewed(WORKSPACE, tmp_path / "a.yaml", CASES["broken.yaml"]).typos
    assert (typo.word, typo.obstacle) == ("recieve", "the file is not valid YAML")
