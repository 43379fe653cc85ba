/// The release, as shown by `--version`, sent to servers and written into packages.
package let curbsideVersion = "0.1.0"
