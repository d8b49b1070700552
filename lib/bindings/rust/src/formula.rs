//! Forces as text, and parameters by name.

use crate::callback::output;
use crate::{Error, Result, System, sys};
use std::ffi::{CStr, CString, c_char};

/// # Formulas, and parameters by name
///
/// A name is that of one of the formula's parameters, or the [`name`](crate::Parameter::name) of a
/// built-in one.
impl System {
    /// Replaces the formula, such as `"a = 4; torque1 = a*sin(2*t)"`; `""` removes it. Its
    /// parameters start at the values in the text. A bad formula changes nothing, and gives
    /// [`Formula`](crate::ErrorKind::Formula) with a line and column.
    pub fn set_formula(&mut self, text: &str) -> Result<()> {
        let text = c_string("formula", text)?;
        // SAFETY: a live handle and a C string.
        self.set(|raw| unsafe { sys::dp_set_formula(raw, text.as_ptr()) })
    }

    /// The text of the formula, or `""`.
    pub fn formula(&self) -> String {
        // SAFETY: a live handle and a valid output.
        self.get_text(|text| unsafe { sys::dp_get_formula(self.raw(), text) })
            .unwrap_or_default()
    }

    /// The time (s) after which the formula's forces repeat, or 0 if they do not depend on time.
    /// [`NoSolution`](crate::ErrorKind::NoSolution) if its text shows no period.
    pub fn drive_period(&self) -> Result<f64> {
        // SAFETY: a live handle and a valid output.
        output(|period| unsafe { sys::dp_get_drive_period(self.raw(), period) })
    }

    /// The names of the formula's parameters, in the order of the text.
    pub fn formula_parameters(&self) -> Vec<String> {
        let name_at = |index| {
            // SAFETY: a live handle and a valid output.
            self.get_text(|name| unsafe { sys::dp_get_formula_parameter(self.raw(), index, name) })
        };
        (0..sys::DP_MAX_FORMULA_PARAMETERS)
            .map_while(name_at)
            .collect()
    }

    /// As [`parameter`](Self::parameter), by name.
    pub fn named(&self, name: &str) -> Result<f64> {
        let id = self.id_of(name)?;
        // SAFETY: a live handle and a valid output.
        output(|value| unsafe { sys::dp_get_parameter(self.raw(), id, value) })
    }

    /// As [`set_parameters`](Self::set_parameters), by name.
    pub fn set_named(&mut self, changes: &[(&str, f64)]) -> Result<()> {
        let (names, values): (Vec<_>, Vec<_>) = changes.iter().copied().unzip();
        self.set_by_ids(&self.ids_of(&names)?, &values)
    }

    pub(crate) fn id_of(&self, name: &str) -> Result<i32> {
        let name = c_string("name", name)?;
        // SAFETY: a live handle, a C string and a valid output.
        output(|id| unsafe { sys::dp_find_parameter(self.raw(), name.as_ptr(), id) })
    }

    pub(crate) fn ids_of(&self, names: &[&str]) -> Result<Vec<i32>> {
        names.iter().map(|name| self.id_of(name)).collect()
    }

    /// As `get`, for a call that gives one of the system's strings, or null.
    pub(crate) fn get_text(
        &self,
        call: impl FnOnce(*mut *const c_char) -> sys::dp_status,
    ) -> Option<String> {
        let mut text = std::ptr::null();
        self.get(|_: &mut ()| call(&mut text));
        // SAFETY: the string lasts while the system is borrowed.
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into())
    }
}

fn c_string(what: &str, text: &str) -> Result<CString> {
    CString::new(text)
        .map_err(|nul| Error::argument(format!("{what} has a NUL at byte {}", nul.nul_position())))
}
