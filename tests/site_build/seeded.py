"""Made-up pages in five scripts, queries for them, and a plain scan that answers each query.

The scan shares nothing with the index: it is regular expressions over the pages' text.
"""

import random
import re
import unicodedata
from itertools import accumulate

SYLLABLES = {
    "latin": "a an arm strong the o dore łó dź trom sø cæ sar waſ ſer ﬁ sh é gli se 18 71",
    "cyrillic": "мо ск ва ки ев пё тр ста ро го ль ни",
    "arabic": "دم شق حَ ر سـ ين مد جد عق صن",
    "han": "東 京 都 大 阪 港 船 長 の に が か 𠮷",
    "thai": "กรุง เทพ เรือ น้ำ ท่า มา ม้า นา สยาม ไป",
}
UNSPACED = {"han", "thai"}
BETWEEN = [" "] * 12 + ["<br>", ", ", "—", "’", "–", ". ", "</p><p>"]
PLAINLY = str.maketrans({"ł": "l", "ø": "o", "æ": "ae", "ـ": "", "\u064e": ""})


def plain(text):
    decomposed = unicodedata.normalize("NFKD", text.lower()).translate(PLAINLY)
    return re.sub("[\u0300-\u036f]", "", decomposed)


class Pages:
    def __init__(self, count, seed=18):
        self.random = random.Random(seed)
        vocabularies = {script: self._vocabulary(script) for script in SYLLABLES}
        self.scripts = [list(SYLLABLES)[number % 5] for number in range(count)]
        self.words = [self._words(vocabularies[script]) for script in self.scripts]
        self.html = list(map(self._html, self.words, self.scripts))
        self._texts = list(map(self._scanned, self.html, self.scripts))

    def _vocabulary(self, script):
        syllables = SYLLABLES[script].split()
        spell = self.random.choices
        words = ["".join(spell(syllables, k=self.random.randint(3, 5))) for _ in range(4000)]
        return words, list(accumulate(1 / (rank + 30) for rank in range(len(words))))

    def _words(self, vocabulary):
        return self.random.choices(vocabulary[0], cum_weights=vocabulary[1], k=40)

    def _html(self, words, script):
        choice, written = self.random.choice, []
        for word in words:
            chance = self.random.random()
            if script in UNSPACED:
                written += [word, choice(["", "", "", "", "<br>", "。"])]
                continue
            if script == "arabic" and chance < 0.2:
                word = choice(["و", "ب", "ال", "بال", "لل"]) + word
            elif script != "arabic" and chance < 0.1 and word.isalpha():
                word = word[:2] + choice(["-<br>", "=<br>", "¬<br>"]) + word[2:]
            elif chance > 0.9:
                word = f"<em>{word[:1].upper()}</em>{word[1:]}"
            written += [word, choice(BETWEEN)]
        return f"<p>{''.join(written)}</p>"

    @staticmethod
    def _scanned(html, script):
        text = re.sub("</?em>", "", html)
        if script in UNSPACED:
            return re.sub("<.*?>", "", text)
        text = re.sub("<.*?>", " ", re.sub("[-=¬]<br>", "_", text))
        return re.sub(r"\W+", " ", plain(text))

    def query(self):
        """What a reader types, and the indexes of the pages that hold it."""
        page = self.random.randrange(len(self.words))
        script, words = self.scripts[page], self.words[page]
        at = self.random.randrange(len(words) - 1)
        first, second, other = words[at], words[at + 1], self.random.choice(words)
        phrases = self.random.choice(
            [
                [[first]],
                [[first]],
                [[first[:-1] + second[-1] if script in UNSPACED else first[:-1]]],
                [[first], [other]],
                [[first, second]],
                [[second, first]],
                [[first, second], [other]],
            ]
        )
        patterns = [re.compile(self._pattern(phrase, script)) for phrase in phrases]
        found = {
            index
            for index, text in enumerate(self._texts)
            if self.scripts[index] == script or first[:-1].isdecimal()
            if all(pattern.search(text) for pattern in patterns)
        }
        return " ".join(self._typed(phrase, script) for phrase in phrases), found

    def _typed(self, phrase, script):
        if script in UNSPACED:
            return "".join(phrase)
        text = self.random.choice([plain, plain, str, str.upper])(" ".join(phrase))
        return self.random.choice(['"{}"', "“{}”"]).format(text) if phrase[1:] else text

    @staticmethod
    def _pattern(phrase, script):
        if script in UNSPACED:
            return "".join(phrase)
        # "_" is where a line broke a word: the word is found whole, and so is each piece.
        prefix = "(?:و|ب|ال|بال|لل)?" if script == "arabic" else ""
        words = (prefix * (len(word) > 2) + "_?".join(word) for word in map(plain, phrase))
        return f"(?<![^ _]){'[ _]'.join(words)}(?![^ _])"
