// The look of everything on paper. pages.typ says what goes on it.
#let accent = rgb("#1d4f7c")
#let soft = rgb("#50565e")
#let hairline = 0.4pt + rgb("#c4c8cd")

#let styled(title, paper, body) = {
  set document(title: title)
  set page(paper: paper, margin: (x: 20mm, top: 18mm, bottom: 20mm))
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", number-width: "tabular")
  show raw.where(block: true): block.with(fill: rgb("#f2f6fa"), inset: 7pt, radius: 2pt, breakable: false)
  show heading: set text(fill: accent)
  show heading.where(level: 1): set text(size: 20pt)
  show heading.where(level: 2): set text(size: 13.5pt)
  show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 3): set text(size: 11pt, fill: black)
  body
}

#let aside = text.with(size: 9pt, weight: "regular", fill: soft)

// One student's pages. Their name is on each, in case the sheets get separated.
#let sheets(name, body) = page(footer: aside(name), body)

#let masthead(title, byline, kind) = {
  heading(level: 1, title)
  block(width: 100%, above: 0.9em, inset: (bottom: 7pt), stroke: (bottom: 1pt + accent))[
    #text(size: 12pt, byline) #h(1fr) #aside(kind)
  ]
}

#let problem(title, worth) = heading(level: 2)[#title #h(0.4em) #aside(worth)]

#let ruled(head, cells, align: right, labelled: false, size: 10pt) = {
  set text(size: size)
  table(
    columns: head.len(),
    align: (x, y) => if labelled and x == 0 { left } else { align } + if y == 0 { bottom } else { horizon },
    stroke: none,
    inset: (x: size / 2, y: 3.4pt),
    table.hline(stroke: 0.8pt),
    table.header(..head, table.hline(stroke: 0.4pt)),
    ..cells,
    table.hline(stroke: 0.8pt),
  )
}

#let plot(svg, width) = image(
  bytes(svg),
  format: "svg",
  width: width,
  alt: svg.match(regex("<title>([^<]*)")).captures.first()
    .replace("&#39;", "'").replace("&#34;", "\"").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
)

// One table stands beside the plot, and several stand above it.
#let evidence(tables, svg) = {
  set align(center)
  if tables.len() == 1 and svg != none {
    block(breakable: false, grid(columns: (auto, 84mm), column-gutter: 7mm, tables.first(), plot(svg, 84mm)))
  } else {
    if tables.len() > 0 {
      block(breakable: false, grid(columns: tables.len(), column-gutter: 7mm, ..tables))
    }
    if svg != none { plot(svg, 95mm) }
  }
}

// One block of software output.
#let printout(title, body, ..notes) = block(breakable: false, width: 100%, above: 1.2em, {
  set block(spacing: 0.6em)
  set par(spacing: 0.6em)
  if title != "" { block(strong(title)) }
  body
  for note in notes.pos().filter(note => note != "") { block(aside(note)) }
})

#let answer-box(width, height) = rect(width: width, height: height, stroke: 0.5pt + soft, radius: 2pt)

#let cell(number) = stack(dir: ltr, spacing: 2pt, text(size: 7pt, fill: accent, number), answer-box(15mm, 6.5mm))

// `order` has a letter for each option, "a" standing for the first as written.
#let part(number, wording, worth, options: (), order: "", space: none) = {
  let wording = [#wording #h(0.3em) #aside(worth.replace(" ", "\u{a0}"))]
  let number = text(fill: accent, weight: "bold", number)
  let box = answer-box(36mm, 8.5mm)
  if space != none {
    let space = block(above: 0.7em, answer-box(100%, space))
    return (grid.cell(align: top, number), grid.cell(colspan: 2, wording + space))
  }
  if options.len() == 0 { return (number, wording, box) }
  let shown = order.codepoints().map(letter => options.at(letter.to-unicode() - 97))
  let inset = (y: 8pt)
  (
    grid.cell(align: top, inset: inset, number),
    grid.cell(inset: inset, breakable: false)[#wording #enum(numbering: "A.", spacing: 0.75em, ..shown)],
    grid.cell(align: bottom + right, box),
  )
}

#let parts(..rows) = if rows.pos().len() > 0 {
  set grid.cell(breakable: false)
  grid(
    columns: (9mm, 1fr, 40mm),
    align: (horizon, horizon, horizon + right),
    inset: (x, _) => (y: if x == 2 { 3.5pt } else { 6pt }),
    stroke: (y: hairline),
    ..rows.pos().flatten(),
  )
}

// Fractions at full size, with room for them.
#let roomy(body) = {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  show math.frac: math.display
  body
}

#let formulas(..cells) = {
  show: roomy
  grid(columns: (66mm, 1fr), align: horizon, gutter: 8pt, ..cells)
}

#let answers(..pairs) = if pairs.pos().len() > 0 { block(width: 100%, sticky: true, fill: rgb("#f2f6fa"), inset: 7pt, text(
  size: 10pt,
  pairs.pos().map(((number, answer)) => "(" + number + ")\u{a0}" + answer.replace(" ", "\u{a0}")).join("\u{2003}"),
)) }

#let model-answer(number, answer, ..rubric) = block(width: 100%, breakable: false, text(size: 10pt)[
  #("(" + number + ")\u{a0}")#answer
  #aside(list(..rubric))
])

#let working(..lines) = if lines.pos().len() > 0 {
  set text(size: 9.5pt)
  set par(spacing: 0.9em)
  show: roomy
  let halves = lines.pos().chunks(calc.ceil(lines.pos().len() / 2)).map(half => half.join(parbreak()))
  block(breakable: lines.pos().len() > 36, grid(columns: (1fr, 1fr), gutter: 5mm, ..halves))
}
