// The corner tracker's tuning numbers. Pixel values refer to the reduced picture, which is about 640×360.
#pragma once

struct TrackerOptions {
    // MARK: Finding corners

    /// The picture is divided into about this many cells, and corners are chosen in each cell separately. Otherwise one
    /// richly textured object would supply most of the corners.
    int cellCount = 240;
    /// The most corners that one cell may keep. Any extra corners are dropped at the next search for corners.
    int cornersPerCell = 3;
    /// The minimum strength of a new corner, as measured by `cv::cornerMinEigenVal`. False corners from noise and
    /// compression are weaker than this.
    float weakestCorner = 2e-4F;
    /// The side in pixels of the window in which a corner's strength is measured.
    int cornerWindow = 5;
    /// Searching for new corners costs as much as tracking, so it is not done in every frame. A search runs at once
    /// when the share `urgentLoss` of the corners has been lost. It also runs when the share `usualLoss` has been lost
    /// and `searchInterval` has passed.
    double usualLoss = 0.1, urgentLoss = 0.3;
    /// Both are seconds since the last search for corners. After `searchInterval`, a search runs if the share
    /// `usualLoss` of the corners has been lost. After `longestSearchInterval`, a search always runs.
    double searchInterval = 0.09, longestSearchInterval = 0.35;

    // MARK: Optical flow

    /// The side in pixels of the Lucas-Kanade window. OpenCV's vector code takes 8 pixels at a time.
    int flowWindow = 16;
    /// The number of reduced levels in the image pyramid. With four, optical flow can find a corner about 100 pixels
    /// from its predicted position.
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
    /// In a frame that is not a full frame, only one corner in this many is tracked. See `TrackerFrame::is_full`.
    int lightFrameStride = 4;

    // MARK: Patch alignment

    /// The iteration limit, and the step in pixels below which iteration stops.
    int alignmentIterations = 6;
    float alignmentTolerance = 0.02F;
    /// The damping of the patch's stretch and shear, as a share of its contrast. They need damping because a small
    /// patch determines them poorly.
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
