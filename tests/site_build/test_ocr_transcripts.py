import pytest

from site_build.transcripts import TranscriptError, read_transcript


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
