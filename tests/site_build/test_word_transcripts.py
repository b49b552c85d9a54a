import zipfile

import pytest

from site_build import transcripts
from site_build.transcripts import TranscriptError, read_transcript

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
BREAK = '<w:r><w:br w:type="page"/></w:r>'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


@pytest.fixture
def read(tmp_path):
    def read(*body, **parts):
        path = tmp_path / "transcript.docx"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
            for name, xml in {"document": f"<w:body>{''.join(body)}</w:body>", **parts}.items():
                file.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACE}>{xml}</w:{name}>")
        sections = read_transcript(path).sections
        return [(each.marker, each.html.replace(' dir="auto"', "")) for each in sections]

    return read


def test_a_marker_that_word_cut_into_runs_is_found(read):
    marker = run("[pa", "<w:b/>"), '<w:proofErr w:type="spellStart"/>', "ge 1", run("2]", "<w:i/>")
    assert read(paragraph(*marker), paragraph("Si", "r,")) == [("12", "<p>Sir,</p>")]


def test_headings_keep_their_level(read):
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="s{level}"><w:name w:val="Titre {level}"/>'
        f'<w:pPr><w:outlineLvl w:val="{level}"/></w:pPr></w:style>'
        for level in (0, 1, 7, 9)
    )
    body = [paragraph("a", properties=f'<w:pStyle w:val="s{level}"/>') for level in (0, 1, 7, 9)]
    assert read(*body, styles=styles) == [
        (None, '<h3>a</h3><h3 class="level-2">a</h3><h3 class="level-3">a</h3><p>a</p>')
    ]


def test_a_heading_is_a_marker(read):
    heading = paragraph("Page 2", properties='<w:pStyle w:val="Heading2"/>')
    assert read(paragraph("[page 1] one"), heading, paragraph("two")) == [
        ("1", "<p>one</p>"),
        ("2", "<p>two</p>"),
    ]


def test_emphasis_and_line_breaks_are_kept(read):
    marks = ["<w:i/>", "<w:b/>", '<w:u w:val="single"/>', "<w:dstrike/>", "<w:smallCaps/>"]
    runs = [run("x", mark) for mark in [*marks, '<w:vertAlign w:val="superscript"/>']]
    ((_, html),) = read(paragraph(*runs, "<w:r><w:br/></w:r>", "&lt;b&gt;"))
    assert html == (
        '<p><em>x</em><strong>x</strong><u>x</u><s>x</s><span class="small-caps">x</span>'
        "<sup>x</sup><br>&lt;b&gt;</p>"
    )


def test_insertions_are_kept_and_deletions_comments_and_hidden_text_are_not(read):
    body = paragraph(
        "the ",
        f"<w:del><w:r><w:delText>sloop</w:delText></w:r>{BREAK}</w:del>",
        f"<w:ins>{run('brig')}</w:ins>",
        f"<w:moveFrom>{run(' moved')}</w:moveFrom>",
        '<w:r><w:commentReference w:id="1"/></w:r>',
        run(" private", "<w:vanish/>"),
        run(" secret", '<w:rStyle w:val="Aside"/>'),
        run(" Hope", '<w:vanish w:val="0"/>'),
    )
    styles = (
        '<w:style w:type="character" w:styleId="Unseen"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:type="character" w:styleId="Aside"><w:basedOn w:val="Unseen"/></w:style>'
    )
    comments = f'<w:comment w:id="1">{paragraph("Are you sure?")}</w:comment>'
    assert read(body, styles=styles, comments=comments) == [(None, "<p>the brig Hope</p>")]


def test_links_fields_and_right_to_left_wrappers_leave_their_words(read):
    body = paragraph(
        f'<w:hyperlink w:anchor="x">{run("link ")}</w:hyperlink>',
        f'<w:fldSimple w:instr="SEQ x">{run("7 ")}</w:fldSimple>',
        f'<w:dir w:val="rtl">{run("שלום")}</w:dir>',
    )
    assert read(body) == [(None, "<p>link 7 שלום</p>")]


def test_all_three_of_words_hard_page_breaks_divide_and_soft_ones_do_not(read):
    continuous = '<w:sectPr><w:type w:val="continuous"/></w:sectPr>'
    sections = read(
        paragraph("one", BREAK, "two", properties="<w:pageBreakBefore/>"),
        paragraph("three", properties="<w:pageBreakBefore/><w:sectPr/>"),
        paragraph("four", "<w:r><w:lastRenderedPageBreak/></w:r>", properties="<w:sectPr/>"),
        paragraph("still four", BREAK),
        paragraph("five", properties="<w:pageBreakBefore/>"),
        continuous,
    )
    assert [html for _, html in sections] == [
        "<p>one</p>",
        "<p>two</p>",
        "<p>three</p>",
        "<p>four</p><p>still four</p>",
        "<p>five</p>",
    ]


def style(name, content, kind="paragraph"):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{content}</w:style>'


def test_a_style_of_the_editors_own_does_what_it_shows(read):
    styles = [
        style("Top", '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>'),
        style("Folio", '<w:basedOn w:val="Top"/>'),
        style("Verzeichnis1", '<w:name w:val="toc 1"/>'),
        style("Cancelled", "<w:rPr><w:strike/><w:i/></w:rPr>", "character"),
    ]
    sections = read(
        paragraph("[page 1] 1", properties='<w:pStyle w:val="Verzeichnis1"/>'),
        paragraph("[page 1]", run("sloop", '<w:rStyle w:val="Cancelled"/><w:i w:val="0"/>')),
        paragraph("Page 2", properties='<w:pStyle w:val="Folio"/>'),
        paragraph(run("שלום", "<w:bCs/><w:rtl/>")),
        styles="".join(styles),
    )
    assert sections == [("1", "<p><s>sloop</s></p>"), ("2", "<p><strong>שלום</strong></p>")]


def test_a_numbered_list_shows_the_numbers_that_word_shows(read):
    def item(text, list_id=1, level=0):
        place = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
        return paragraph(text, properties=place)

    numbering = (
        '<w:abstractNum w:abstractNumId="0">'
        '<w:lvl w:ilvl="0"><w:start w:val="7"/><w:numFmt w:val="decimal"/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/></w:lvl>'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    body = item("x"), item("y", level=1), paragraph(BREAK), item("z"), item("anew", list_id=2)
    assert [html for _, html in read(*body, numbering=numbering)] == [
        '<ol><li value="7">x<ol><li value="1" type="a">y</li></ol></li></ol>',
        '<ol><li value="8">z</li><li value="1">anew</li></ol>',
    ]


def test_a_text_box_stays_on_its_page(read):
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('margin')}</w:txbxContent></w:pict></w:r>"
    expected = [(None, "<p>one</p><p>margin</p>"), (None, "<p>two</p>")]
    assert read(paragraph(box, "one", BREAK, "two")) == expected
    assert read(paragraph("one", BREAK, box), paragraph("two")) == expected


def test_a_page_that_was_moved_leaves_no_break_behind(read):
    mark = "<w:pageBreakBefore/><w:rPr><w:moveFrom/></w:rPr>"
    gone = paragraph(f"<w:moveFrom>{run('two')}</w:moveFrom>", properties=mark)
    moved = paragraph(f"<w:moveTo>{run('two')}</w:moveTo>", properties="<w:pageBreakBefore/>")
    sections = read(paragraph("one"), gone, paragraph("more"), moved)
    assert [html for _, html in sections] == ["<p>one</p><p>more</p>", "<p>two</p>"]


def test_libreoffices_break_before_a_table_counts_once(read):
    cell = paragraph(BREAK, "two", properties="<w:pageBreakBefore/>")
    assert len(read(paragraph("one"), f"<w:tbl><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>")) == 2


def test_a_footnote_and_a_table_stay_with_their_page(read):
    cell = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph("casks")}</w:tc>'
    note = paragraph("Lost.", run("!", "<w:vanish/>"))
    (_, first), (_, second) = read(
        paragraph("[page 1] one", '<w:r><w:footnoteReference w:id="5"/></w:r>'),
        paragraph("[page 2]"),
        f"<w:tbl><w:tr>{cell}</w:tr></w:tbl>",
        footnotes=f'<w:footnote w:id="5">{note}</w:footnote>',
    )
    assert first == (
        '<p>one<sup><a href="#note-1">1</a></sup></p>'
        '<ol class="notes"><li id="note-1" value="1"><p>Lost. </p></li></ol>'
    )
    assert '<table><tr><td colspan="2"><p>casks</p></td></tr></table>' in second
    assert "Lost" not in second


@pytest.mark.parametrize(
    "content", [b"", b"\xd0\xcf\x11\xe0 an old or encrypted file", b"PK\5\6" + bytes(18)]
)
def test_what_is_no_word_document_is_refused_with_the_remedy(tmp_path, content):
    (tmp_path / "transcript.docx").write_bytes(content)
    with pytest.raises(TranscriptError, match="Open it in Word"):
        read_transcript(tmp_path / "transcript.docx")


def test_a_file_past_the_limit_is_refused_before_it_is_unzipped(read, monkeypatch):
    monkeypatch.setattr(transcripts, "LARGEST_MB", 1)
    with pytest.raises(TranscriptError, match="over 1 MB"):
        read(paragraph("x" * 1_100_000))
