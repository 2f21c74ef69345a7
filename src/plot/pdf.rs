//! Plots as PDF. The font comes with the program, so the result is the same on every machine.

use std::sync::LazyLock;

use dejavu::sans_condensed;
use svg2pdf::usvg::{Options, Tree};
use svg2pdf::{ConversionOptions, PageOptions};
use ttf_parser::Face;

use super::axes::Plot;
use super::draw::render;
use crate::text::code_point;
use crate::{Error, Result};

/// The condensed cut is about as wide as Helvetica, for which the plots are laid out.
const FONTS: [fn() -> &'static [u8]; 2] = [sans_condensed::regular, sans_condensed::bold];

/// The text, with a code for each character that the font lacks.
fn spell_out(text: &str) -> String {
    static FACES: LazyLock<[Face; 2]> =
        LazyLock::new(|| FONTS.map(|font| Face::parse(font(), 0).expect("the font is valid")));
    let is_drawn = |c: char| FACES.iter().all(|face| face.glyph_index(c).is_some());
    text.chars().map(|c| if is_drawn(c) { c.into() } else { code_point(c) }).collect()
}

/// One page that shows a document from [`render`].
pub(crate) fn svg_to_pdf(svg: &str) -> Result<Vec<u8>> {
    let mut options = Options::default();
    let fonts = options.fontdb_mut();
    FONTS.iter().for_each(|font| fonts.load_font_data(font().to_vec()));
    let family = fonts.faces().next().expect("the font is valid").families[0].0.clone();
    fonts.set_sans_serif_family(family);
    let failure = |error: String| Error::Invalid(format!("cannot write the plot as PDF: {error}"));
    let tree = Tree::from_str(svg, &options).map_err(|error| failure(error.to_string()))?;
    svg2pdf::to_pdf(&tree, ConversionOptions::default(), PageOptions { dpi: 96.0 })
        .map_err(|error| failure(error.to_string()))
}

/// One page with these plots side by side.
pub(crate) fn render_pdf(mut plots: Vec<Plot>) -> Result<Vec<u8>> {
    // Codes are longer than letters, so they go in before long names are cut to fit.
    for Plot { title, subtitle, series, .. } in &mut plots {
        for text in series.iter_mut().map(|series| &mut series.name).chain([title, subtitle]) {
            *text = spell_out(text);
        }
    }
    svg_to_pdf(&render(&plots)?)
}
