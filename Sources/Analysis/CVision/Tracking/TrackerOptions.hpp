// The corner tracker's tuning numbers. Pixels are those of the reduced picture, which is about 640×360.
#pragma once

struct TrackerOptions {
    // MARK: Finding corners

    /// The picture is cut into about this many cells, and corners are taken cell by cell. Otherwise one richly textured
    /// thing would outvote the rest of the picture.
    int cellCount = 240;
    /// A cell is thinned when more corners than this have crowded into it.
    int cornersPerCell = 3;
    /// The weakest corner worth following, as `cv::cornerMinEigenVal` measures it. Noise and compression leave less.
    float weakestCorner = 2e-4F;
    /// The side in pixels of the window in which a corner's strength is measured.
    int cornerWindow = 5;
    /// Searching for corners costs as much as tracking them, so a search is made in only three cases: the share
    /// `usualLoss` has been lost and `searchInterval` has passed; the share `urgentLoss` has been lost; or
    /// `longestSearchInterval` has passed.
    double usualLoss = 0.1, urgentLoss = 0.3;
    /// The seconds since the last search, for the rules above.
    double searchInterval = 0.09, longestSearchInterval = 0.35;

    // MARK: Optical flow

    /// The side in pixels of the Lucas-Kanade window. OpenCV's vector code takes 8 pixels at a time.
    int flowWindow = 16;
    /// The pyramid's levels above the picture itself. Four find a corner about 100 pixels from where it was expected.
    int pyramidLevels = 4;
    /// The iteration limit on each level, and the step in pixels below which iteration stops. Patch alignment refines
    /// the result.
    int flowIterations = 8;
    double flowTolerance = 0.05;
    /// This share of the local brightness is subtracted, because it changes with the exposure. The remainder is kept
    /// because the pyramid's coarse levels need it.
    double brightnessRemoved = 0.8;
    /// The side in pixels of the window over which the local brightness is measured.
    int brightnessWindow = 31;
    /// When less than this share of the corners is found again, the whole picture may have jumped, as in a quick turn.
    /// The jump is then measured and the search is repeated.
    double leastArrivals = 0.4;
    /// One corner in this many is followed into a frame that is not a full one.
    int lightFrameStride = 4;

    // MARK: Patch alignment

    /// The iteration limit, and the step in pixels below which iteration stops.
    int alignmentIterations = 6;
    float alignmentTolerance = 0.02F;
    /// The patch's stretch and shear are damped by this share of its contrast, since a small patch shows them poorly.
    float deformationDamping = 0.5F;
    /// A corner is dropped when its patch's correlation is below this. The test is needed because alignment also
    /// converges on noise, or after a cut.
    float leastCorrelation = 0.8F;
    /// A patch is replaced when its correlation is below `renewalCorrelation`, or it has stretched by more than the
    /// share `renewalStretch`.
    float renewalCorrelation = 0.95F, renewalStretch = 0.25F;
    /// A corner is dropped when optical flow and patch alignment disagree by more than this many pixels.
    float largestDisagreement = 2;
};
