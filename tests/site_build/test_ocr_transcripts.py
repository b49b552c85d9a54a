import pytest

from site_build.search.passages import Passage
from site_build.transcripts import TranscriptError, read_transcript
from site_build.transcripts.recognised.layout import Layout


@pytest.fixture
def read(tmp_path):
    def read(xml):
        (tmp_path / "0001.xml").write_text(xml, "utf-8")
        sections = read_transcript(tmp_path / "0001.xml").sections
        return [section.html.replace(' dir="auto"', "") for section in sections]

    return read


def text(words, index=1):
    return f'<TextEquiv index="{index}"><Unicode>{words}</Unicode></TextEquiv>'


def page_xml(content):
    namespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
    return f'<PcGts xmlns="{namespace}"><Page>{content}</Page></PcGts>'


def test_alto_keeps_lines_hyphens_styles_and_pages(read):
    assert read("""<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout>
      <Page><PrintSpace><ComposedBlock><TextBlock>
        <TextLine><String CONTENT="the"/><SP/><String CONTENT="har"/><HYP CONTENT="-"/></TextLine>
        <TextLine><String CONTENT="bour"/><String CONTENT="&lt;i&gt;" STYLE="bold"/></TextLine>
      </TextBlock></ComposedBlock></PrintSpace></Page>
      <Page/>
    </Layout></alto>""") == ["<p>the har-<br>bour <strong>&lt;i&gt;</strong></p>", ""]


def test_alto_takes_emphasis_from_its_list_of_styles(read):
    assert read("""<alto><Styles><TextStyle ID="f1" FONTSTYLE="italics"/><TextStyle ID="f2"/>
      </Styles><Page><TextBlock STYLEREFS="f1"><TextLine>
        <String CONTENT="brig" STYLEREFS="f2"/><String CONTENT="Hope"/>
      </TextLine></TextBlock></Page></alto>""") == ["<p>brig <em>Hope</em></p>"]


def test_page_xml_follows_its_reading_order_and_gives_each_word_once(read):
    assert read(
        page_xml(f"""
        <ReadingOrder><OrderedGroup>
          <RegionRefIndexed index="10" regionRef="a"/><RegionRefIndexed index="9" regionRef="b"/>
        </OrderedGroup></ReadingOrder>
        <TextRegion id="margin">{text("note")}</TextRegion>
        <TextRegion id="a">
          <TextLine><Word>{text("old")}</Word>{text("guess", 2)}{text("second")}</TextLine>
          <TextLine><Word>{text("by")}</Word><Word>{text("words")}</Word></TextLine>
          {text("stale")}
        </TextRegion>
        <TextRegion id="b"><TextRegion>{text("first")}</TextRegion>{text("first")}</TextRegion>
        """)
    ) == ["<p>first</p><p>second<br>by words</p><p>note</p>"]


def test_a_page_xml_table_stays_a_table(read):
    cells = "".join(
        f'<TableCell row="0" col="{column}"><TextLine>{text(words)}</TextLine></TableCell>'
        for column, words in [(1, "12"), (0, "casks")]
    )
    (html,) = read(page_xml(f"<TableRegion>{cells}</TableRegion>"))
    assert html.count("<tr>") == 1
    assert html.index("casks") < html.index("12")


@pytest.mark.parametrize(("xml", "cause"), [("<alto>", "damaged"), ("<mets/>", "neither ALTO")])
def test_other_xml_is_refused(read, xml, cause):
    with pytest.raises(TranscriptError, match=cause):
        read(xml)


def lines_of(tmp_path, name, markup):
    (tmp_path / name).write_text(markup, "utf-8")
    (section,) = read_transcript(tmp_path / name, whole=True).sections
    return section.html.replace(' dir="auto"', ""), Layout.unpacked(section.layout).lines


def test_alto_keeps_what_was_struck_out_or_underlined(read):
    assert read("""<alto><Tags><OtherTag ID="t" LABEL="unclear"/></Tags><Page><TextBlock><TextLine>
      <String CONTENT="not" STYLE="strikethrough"/><String CONTENT="paid" STYLE="strikethrough"/>
      <String CONTENT="due" STYLE="underline"/><String CONTENT="May" TAGREFS="t"/>
    </TextLine></TextBlock></Page></alto>""") == [
        '<p><s>not paid</s> <u>due</u> <u class="unclear">May</u></p>'
    ]


@pytest.mark.parametrize(
    ("first", "second", "whole", "shown"),
    [
        ("har", "bour,", "harbour", "har-<br>bour,"),
        ("Zuk-", "ker", "Zucker", "Zuk- [Zucker]<br>ker"),
    ],
)
def test_a_broken_word_stays_on_two_lines_and_is_whole_for_search(
    read, first, second, whole, shown
):
    lines = "".join(
        f'<TextLine><String CONTENT="{part}" SUBS_TYPE="HypPart{n}" SUBS_CONTENT="{whole}"/>'
        "</TextLine>"
        for n, part in enumerate((first, second), 1)
    )
    (html,) = read(f"<alto><Page><TextBlock>{lines}</TextBlock></Page></alto>")
    assert html == f"<p>{shown}</p>"
    assert whole in Passage("", (), html).text.replace("[", "")


def test_transkribus_tags_are_kept_and_blackened_words_are_not(read):
    tags = (
        "readingOrder {index:0;} textStyle {offset:3; length:3;strikethrough:true; bold:false;} "
        "unclear {offset:7; length:4;} blackening {offset:15; length:4;} gap {offset:19; length:0;}"
    )
    styled = f'<Word>{text("under")}<TextStyle underlined="true"/></Word><Word>{text("it")}</Word>'
    lines = f'<TextLine custom="{tags}">{text("𝔄 not paid by Anna")}</TextLine>'
    lines += f"<TextLine>{styled}</TextLine>"
    assert read(page_xml(f"<TextRegion>{lines}</TextRegion>")) == [
        '<p>𝔄 <s>not</s> <u class="unclear">paid</u> by ████[…]<br><u>under</u> it</p>'
    ]


@pytest.mark.parametrize(
    ("region", "baseline", "corners"),
    [
        ('orientation="0.0"', '<Baseline points="90,25 10,25"/>', (90, 40, 10, 40, 10, 20, 90, 20)),
        ('orientation="180"', "", (90, 40, 10, 40, 10, 20, 90, 20)),
        ("", "", (10, 20, 90, 20, 90, 40, 10, 40)),
    ],
)
def test_a_page_xml_line_begins_where_its_writing_does(tmp_path, region, baseline, corners):
    line = f'<Coords points="10,20 50,22 90,20 90,40 10,40"/>{baseline}{text("dues")}'
    markup = page_xml(f"<TextRegion {region}><TextLine>{line}</TextLine></TextRegion>")
    assert lines_of(tmp_path, "a.xml", markup)[1][0].corners == corners


def test_the_words_of_a_line_that_was_corrected_have_no_boxes(tmp_path):
    place = '<Coords points="10,20 90,20 90,40 10,40"/>'
    line = f"<TextLine>{place}<Word>{place}{text('clues')}</Word>{text('dues')}</TextLine>"
    (line,) = lines_of(tmp_path, "a.xml", page_xml(f"<TextRegion>{line}</TextRegion>"))[1]
    assert (line.text, line.words) == ("dues", ())


HOCR = """<!doctype html><meta charset=utf-8><title>scan</title>
<div class=ocr_page title='image "a;b.tif"; bbox 0 0 480 640'><p class=ocr_par>
  <span class=ocr_caption title="bbox 358 36 388 200; textangle 270">
    <span class=ocrx_word title="bbox 364 36 388 96"><em>Dues</em></span>
    <span class=ocrx_word title="bbox 364 109 388 200">&lt;b&gt;&eacute;</span></span><br>
  <span class=ocr_line title="bbox 300 36 330 200">see
     [p. 3]</span>
</div>"""


@pytest.mark.parametrize("name", ["a.hocr", "a.html"])
def test_hocr_is_read_even_where_it_is_not_xml(tmp_path, name):
    html, (first, second) = lines_of(tmp_path, name, HOCR)
    assert html == "<p><em>Dues</em> &lt;b&gt;é<br>see [p. 3]</p>"
    assert first.words[0] == (0, 4, (388, 36, 388, 96, 364, 96, 364, 36))
    assert (first.ways, second.ways) == (1, 2)


@pytest.mark.parametrize(("markup", "cause"), [(HOCR[:-9], "middle of"), ("<p>Hi", "not hOCR")])
def test_other_html_is_refused(tmp_path, markup, cause):
    with pytest.raises(TranscriptError, match=cause):
        lines_of(tmp_path, "a.html", markup)
