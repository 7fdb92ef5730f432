/** The plug-in test kit: it runs scripts without a framework, and holds every operator to its contract. */
@NullMarked
package weir.kit;

import org.jspecify.annotations.NullMarked;
