// How a statement looks on paper. typst.py and pdf.py write calls of these functions after it.
#let faint = luma(95)
#let rule = 0.5pt + luma(120)
#let shade = luma(240)

#let all(..parts) = parts.pos().map(part => [#part]).join(default: [])
#let paragraph(body) = parbreak() + body + parbreak()
#let aside(body) = block(inset: (left: 1em, y: 0.3em), stroke: (left: 2pt + luma(200)), body)
#let divide = line(length: 100%, stroke: rule)
#let lines(text) = { set par(justify: false, leading: 0.5em); raw(text, block: true) }
#let typed(text) = highlight(fill: luma(234), extent: 0.8pt, radius: 1.5pt, top-edge: 0.9em, raw(text))
#let listing(text) = block(width: 100%, fill: shade, inset: 7pt, lines(text))

// At its own size, or smaller if that is needed to fit.
#let picture(path) = context {
  let size = measure(image(path))
  box(image(path, width: size.width * calc.min(1, 15cm / size.width, 8cm / size.height)))
}
#let plate(body, caption) = align(center, block(breakable: false, above: 1.3em, below: 1.3em, {
  body
  if caption != "" { block(above: 0.8em, text(0.92em, fill: faint, caption)) }
}))

#let data(sides, head, ..rows) = align(center, block(breakable: rows.pos().len() > 12, {
  set par(justify: false)
  table(
    columns: sides.len(), align: sides.map(side => side + horizon), stroke: rule, inset: (x: 8pt, y: 6pt),
    fill: (_, y) => if y == 0 { shade }, table.header(..head.map(strong)), ..rows.pos().flatten(),
  )
}))

#let sample(number, heads, wide, ..rows) = {
  let head(side) = table.cell(fill: shade, text(0.92em, strong(heads.at(side) + " " + str(number))))
  let rows = rows.pos()
  let cells = if wide {
    rows.map(row => (0, 1).filter(side => row.at(side) != "").map(side => (head(side), lines(row.at(side)))))
  } else {
    (table.header(head(0), head(1)), rows.map(row => row.map(lines)))
  }
  let long = rows.flatten().join("\n").split("\n").len() > 40
  block(breakable: long, above: 0.9em, below: 0.9em, table(
    columns: if wide { 1fr } else { (1fr, 1fr) }, stroke: rule, inset: 6pt, ..cells.flatten(),
  ))
}

// Formulas.
#let sign(char) = [#symbol(char)]
#let modulo = math.class("binary", math.op("mod"))
#let words(string, variant) = if variant == "monospace" { raw(string) } else {
  text(
    font: "Libertinus Serif", style: if variant == "italic" { "italic" } else { "normal" },
    weight: if variant == "bold" { "bold" } else { "regular" }, box(string),
  )
}
#let matrix(side, ..rows) = math.mat(delim: none, align: side, column-gap: 1em, row-gap: 0.4em, ..rows)
#let aligned(..rows) = rows.pos().map(row => row.join($&$.body)).join(linebreak())

#let pages(title, language, body) = {
  set document(title: title)
  set text(font: "Libertinus Serif", size: 11.5pt, lang: language)
  set par(justify: true, leading: 0.6em, spacing: 1em)
  set page(paper: "a4", margin: (x: 2.1cm, top: 2.4cm, bottom: 2.2cm))
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show raw: set text(font: "DejaVu Sans Mono", size: 9.2pt, ligatures: false)
  show math.equation: set text(font: ("New Computer Modern Math", "Libertinus Serif"), size: 0.96em)
  show heading: set block(above: 1.4em, below: 0.75em)
  show heading.where(level: 1): set text(20pt)
  show heading.where(level: 2): set text(13pt)
  body
}

#let problem(contest, title, facts, body) = page(
  header: if contest != "" {
    set text(9.5pt, fill: faint)
    block(stroke: (bottom: rule), inset: (bottom: 5pt), grid(columns: (1fr, auto), gutter: 1em, contest, title))
  },
  footer: context align(center, text(9.5pt, fill: faint, counter(page).display("1 / 1", both: true))),
  {
    heading(level: 1, title)
    block(width: 100%, stroke: (y: rule), inset: (y: 7pt), below: 1.4em, {
      set par(justify: false)
      grid(
        columns: (auto,) * facts.len(), column-gutter: 1fr, row-gutter: 0.55em,
        ..facts.map(fact => text(9.5pt, fill: faint, fact.at(0))), ..facts.map(fact => fact.at(1)),
      )
    })
    body
  },
)

#let cover(title, subtitle, sides, head, ..rows) = page({
  set align(center)
  set par(justify: false)
  v(1fr)
  text(28pt, strong(title))
  block(above: 1.6em, text(14pt, fill: faint, subtitle))
  v(2cm)
  data(sides, head, ..rows)
  v(2fr)
})
