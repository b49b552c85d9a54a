import cv2
import numpy as np
from orientation.geometry.paper import find_paper
from orientation.geometry.strokes import Grey, reduce

FAINT = 5
BOLD = 30


def box(h, w):
    return np.ones((h, w), np.uint8)


def find_marks(page: Grey):
    h, w = page.shape
    L = max(h, w)
    small = reduce(page, 2)
    paper = cv2.resize(find_paper(small), (w, h), interpolation=cv2.INTER_NEAREST)
    smooth = cv2.GaussianBlur(page, (3, 3), 0.6)
    ground = cv2.resize(cv2.medianBlur(reduce(page, 4), 11), (w, h))
    local = cv2.resize(cv2.medianBlur(small, 5), (w, h))
    inner = cv2.erode(paper, box(7, 7), borderValue=0)
    z = int(L * 0.05) * 2 + 1
    core = cv2.erode(paper, box(z, z), borderValue=0)
    out = []
    for sign in (1, -1):
        sub = (lambda a, b: cv2.subtract(a, b)) if sign == 1 else (lambda a, b: cv2.subtract(b, a))
        depth = sub(ground, smooth)
        thin = cv2.min(depth, sub(local, smooth))
        noise = np.percentile(
            cv2.absdiff(local, smooth)[h // 5 : -h // 5 : 3, w // 5 : -w // 5 : 3], 68
        )
        t = max(FAINT, 3 * noise)
        ln = int(L * 0.05) | 1
        rules = cv2.max(
            *(
                cv2.morphologyEx(cv2.dilate(depth, box(*a)), cv2.MORPH_OPEN, box(*b))
                for a, b in (((3, 3), (1, ln)), ((3, 3), (ln, 1)))
            )
        )
        free = cv2.subtract(depth, cv2.add(rules, rules))
        ink = ((cv2.min(thin, free) > t) | (free > max(BOLD, 2 * t))).astype(np.uint8)
        n, lab, st, _ = cv2.connectedComponentsWithStats(ink)
        for k in np.flatnonzero((st[:, 4] >= 8) & (st[:, 2:4].max(1) >= 6))[1:300]:
            x, y, a, b, area = st[k]
            m = lab[y : y + b, x : x + a] == k
            if not inner[y : y + b, x : x + a][m].all():
                continue
            c = depth[y : y + b, x : x + a][m].max()
            s = thin[y : y + b, x : x + a][m].max()
            p = 6
            win = np.s_[max(y - p, 0) : y + b + p, max(x - p, 0) : x + a + p]
            ring = cv2.absdiff(smooth[win], int(np.median(smooth[win]))).astype(int)
            out.append(
                dict(
                    x=x,
                    y=y,
                    w=a,
                    h=b,
                    area=area,
                    c=int(c),
                    s=int(s),
                    sign=sign,
                    core=bool(core[y + b // 2, x + a // 2]),
                    rule=int(rules[win].max()),
                    t=t,
                )
            )
    return out
