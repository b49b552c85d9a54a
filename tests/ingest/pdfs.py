"""Writes small PDFs object by object, so that a test can say exactly what is in one."""

import io
import zlib


def jpeg_object(image, extra=""):
    data = io.BytesIO()
    image.save(data, "JPEG", quality=92)
    return image_object(image, f"/Filter /DCTDecode {extra}", data.getvalue())


def flate_object(image, extra=""):
    return image_object(image, f"/Filter /FlateDecode {extra}", zlib.compress(image.tobytes()))


def image_object(image, entries, data):
    space = "RGB" if image.mode == "RGB" else "Gray"
    return stream(
        f"/Subtype /Image /Width {image.width} /Height {image.height} /ColorSpace /Device{space} "
        f"/BitsPerComponent {1 if image.mode == '1' else 8} {entries}",
        data,
    )


def stream(entries, data):
    return f"<< {entries} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"


def form(content, entries=""):
    return stream(f"/Subtype /Form /BBox [0 0 450 600] {entries}", content.encode())


def sheet(image=None, size=(450, 600), content=None, entries=""):
    """One page. By default its image, /Scan, fills it; /Type is a font."""
    content = content or f"{size[0]} 0 0 {size[1]} 0 0 cm /Scan Do"
    return image, f"/MediaBox [0 0 {size[0]} {size[1]}] {entries}", content


def write_pdf(path, sheets, trailer="", catalog="", extras=()):
    """`extras` are objects 4, 5 and so on. As resources of any kind they are /R4, /R5 and so on."""
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>"
    root = f"<< /Type /Catalog /Pages 2 0 R {catalog}>>".encode()
    objects, kids = [root, b"", font, *extras], []
    named = "".join(f"/R{number} {number} 0 R " for number in range(4, len(objects) + 1))
    for image, entries, content in sheets:
        drawing = content if isinstance(content, bytes) else stream("", content.encode())
        objects += [image or b"null", drawing]
        at = len(objects)
        resources = f"/Font << /Type 3 0 R >> /XObject << /Scan {at - 1} 0 R {named}>>"
        if named:
            resources += f" /Properties << {named}>> /ExtGState << {named}>>"
        page = f"/Type /Page /Parent 2 0 R /Contents {at} 0 R /Resources << {resources} >>"
        objects.append(f"<< {page} {entries} >>".encode())
        kids.append(f"{at + 1} 0 R")
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>".encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(b"%PDF-1.4\n")
        table = [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
        for number, body in enumerate(objects, 1):
            table.append(f"{file.tell():010} 00000 n \n")
            file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
        table.append(f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\n")
        file.write(f"{''.join(table)}startxref\n{file.tell()}\n%%EOF\n".encode())
    return path
