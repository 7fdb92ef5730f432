/** The tool that drafts a script from sample data. It reads the data through the engine, as the script will. */
@NullMarked
package weir.init;

import org.jspecify.annotations.NullMarked;
