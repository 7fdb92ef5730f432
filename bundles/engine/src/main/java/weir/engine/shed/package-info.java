/** The declaration, the plans and the steps that shed rows. */
@NullMarked
package weir.engine.shed;

import org.jspecify.annotations.NullMarked;
